#include "harness/files/file_bytes.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "harness/base/error.hpp"
#include "harness/files/allocate.hpp"

namespace podium::files {
namespace {

struct Close {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};

[[noreturn]] void fail_with_errno(const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw UsageError(fmt::format("{}: cannot be read: {}", name_of_file(path), cause));
}

}  // namespace

std::string name_of_file(const std::filesystem::path& path) {
  return path == "-" ? "<stdin>" : path.string();
}

void FileBytes::Unmap::operator()(char* address) const { munmap(address, size); }

FileBytes::FileBytes(const std::filesystem::path& path, std::uint64_t max_stream_bytes) {
  const std::unique_ptr<std::FILE, Close> file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) fail_with_errno(path);

  if (S_ISREG(status.st_mode) && status.st_size > 0 && lseek(fileno(file.get()), 0, SEEK_CUR) == 0) {
    const auto size = static_cast<std::size_t>(status.st_size);
    void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
    if (address != MAP_FAILED) {
      mapping_ = {static_cast<char*>(address), Unmap{size}};
      return;
    }
  }

  std::array<char, 65536> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    if (copy_.size() + size > max_stream_bytes) {
      throw UsageError(fmt::format("{}: the stream goes on past {}", name_of_file(path),
                                   describe_limit(max_stream_bytes)));
    }
    copy_.append(block.data(), size);
  }
  if (std::ferror(file.get()) != 0) fail_with_errno(path);
}

}  // namespace podium::files
