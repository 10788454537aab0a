#include "harness/base/read_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "harness/base/format.hpp"
#include "harness/base/posix.hpp"
#include "harness/base/unicode.hpp"

namespace podium {
namespace {

std::string read_all(const std::filesystem::path& file, std::uint64_t most_bytes, bool must_be_regular) {
  const auto failure = [&] { return Unreadable(file, std::generic_category().message(errno)); };
  const FileDescriptor input(
      file == "-" && !must_be_regular
          ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
          : open(file.c_str(), O_RDONLY | O_CLOEXEC | (must_be_regular ? O_NONBLOCK : 0)));
  struct stat status{};
  if (input.get() < 0 || fstat(input.get(), &status) != 0) throw failure();
  if (must_be_regular && !S_ISREG(status.st_mode)) throw Unreadable(file, "it is not a regular file");

  std::string text;
  text.reserve(std::min<std::uint64_t>(status.st_size, most_bytes));
  std::array<char, 65536> block{};
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(input.get(), block.data(), block.size()))) {
    if (count < 0) throw failure();
    if (text.size() + count > most_bytes)
      throw Unreadable(file, "it has more than " + format_bytes(static_cast<double>(most_bytes)), true);
    text.append(block.data(), count);
  }
  return text;
}

}  // namespace

Unreadable::Unreadable(const std::filesystem::path& file, std::string why, bool too_long)
    : UsageError("cannot read " + printable(file.string()) + ": " + why),
      cause(std::move(why)),
      is_too_long(too_long) {}

std::string read_stream(const std::filesystem::path& file, std::uint64_t most_bytes) {
  return read_all(file, most_bytes, false);
}

std::string read_file(const std::filesystem::path& file, std::uint64_t most_bytes) {
  return read_all(file, most_bytes, true);
}

}  // namespace podium
