#include "harness/files/gzip.hpp"

#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <span>

#include "harness/base/error.hpp"
#include "harness/files/allocate.hpp"

namespace podium::files {
namespace {

constexpr int gzip_window_bits = MAX_WBITS + 16;
/// A size that the archive states is believed up to so many times the archive's own.
constexpr std::uint64_t usual_ratio = 16;

using StreamGuard = std::unique_ptr<z_stream, int (*)(z_stream*)>;

/// One call of inflate or deflate, which count in 32 bits. Drops what it used from the front of both ranges.
int step(int (*work)(z_stream*, int), z_stream& stream, std::string_view& in, std::span<char>& out,
         int at_end) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30U;
  const auto in_bytes = static_cast<uInt>(std::min(in.size(), most_bytes));
  const auto out_bytes = static_cast<uInt>(std::min(out.size(), most_bytes));
  stream.next_in = reinterpret_cast<const Bytef*>(in.data());
  stream.avail_in = in_bytes;
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out_bytes;
  const int status = work(&stream, in_bytes == in.size() ? at_end : Z_NO_FLUSH);
  in.remove_prefix(in_bytes - stream.avail_in);
  out = out.subspan(out_bytes - stream.avail_out);
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  return status;
}

/// Unpacks all members of the archive, keeps what fits in `out`, and returns the full size.
std::uint64_t unpack(std::string_view name, std::string_view in, std::span<char> out,
                     std::uint64_t max_bytes) {
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  const StreamGuard guard(&stream, inflateEnd);
  std::array<char, 65536> overflow;
  for (std::uint64_t size = 0;;) {
    if (out.empty()) out = overflow;
    const std::size_t room = out.size();
    const int status = step(inflate, stream, in, out, Z_NO_FLUSH);
    size += room - out.size();
    if (size > max_bytes) {
      throw UsageError(
          fmt::format("{}: the archive unpacks to more than {}", name, describe_limit(max_bytes)));
    }
    if (status == Z_STREAM_END) {
      if (in.find_first_not_of('\0') == std::string_view::npos) return size;
      inflateReset(&stream);
    } else if (status != Z_OK) {
      throw UsageError(fmt::format("{}: the gzip archive is damaged: {}", name,
                                   stream.msg != nullptr ? stream.msg : "it ends too soon"));
    }
  }
}

/// The last four bytes: the size of the last member, modulo 2^32.
std::uint64_t stated_size(std::string_view bytes) {
  std::uint64_t size = 0;
  for (std::size_t i = 1; i <= 4 && i <= bytes.size(); ++i) {
    size = size << 8U | static_cast<unsigned char>(bytes[bytes.size() - i]);
  }
  return size;
}

}  // namespace

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

std::string gunzip(std::string_view name, std::string_view bytes, std::uint64_t max_bytes) {
  const std::uint64_t stated = stated_size(bytes);
  std::string content(stated <= std::min(max_bytes, usual_ratio * bytes.size()) ? stated : 0, '\0');
  const std::uint64_t size = unpack(name, bytes, content, max_bytes);
  const bool was_kept = size <= content.size();
  content.resize(size);
  if (!was_kept) unpack(name, bytes, content, max_bytes);
  return content;
}

std::string gzip(std::string_view bytes) {
  constexpr int memory_level = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window_bits, memory_level, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  const StreamGuard guard(&stream, deflateEnd);
  std::string archive;
  std::array<char, 65536> block;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    std::span<char> out = block;
    status = step(deflate, stream, bytes, out, Z_FINISH);
    archive.append(block.data(), block.size() - out.size());
  }
  return archive;
}

}  // namespace podium::files
