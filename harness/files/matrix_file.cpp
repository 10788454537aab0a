#include "harness/files/matrix_file.hpp"

#include <algorithm>
#include <array>

#include "harness/files/encoding.hpp"
#include "harness/files/file_bytes.hpp"
#include "harness/files/foreign_formats.hpp"
#include "harness/files/matrix_market.hpp"
#include "harness/files/scanner.hpp"
#include "harness/files/square_text.hpp"

namespace podium {
namespace {

struct TextFormat {
  bool (*claims)(files::Scanner text);
  FileMatrix (*read)(files::Scanner text, std::uint64_t max_bytes);
};

/// The first format that claims a text reads it.
constexpr std::array<TextFormat, 2> text_formats = {{
    {.claims = files::is_matrix_market, .read = files::read_matrix_market},
    {.claims = files::is_square_text, .read = files::read_square_text},
}};

/// A pipe's text is held in memory, so it counts against `max_bytes`; but this much is always allowed.
constexpr std::uint64_t least_stream_limit_bytes = std::uint64_t{64} << 20;

}  // namespace

FileMatrix read_matrix_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  const std::string name = path.string();
  const files::FileBytes bytes(path, std::max(max_bytes, least_stream_limit_bytes));
  files::refuse_known_format(name, bytes.view());

  std::string converted;
  const files::Scanner text(name, files::as_utf8(bytes.view(), converted));
  files::refuse_binary(text);
  for (const TextFormat& format : text_formats) {
    if (format.claims(text)) return format.read(text, max_bytes);
  }
  files::refuse_unknown_text(text);
}

}  // namespace podium
