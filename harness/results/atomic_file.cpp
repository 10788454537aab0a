#include "harness/results/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "harness/core/error.hpp"

namespace podium {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_all(int descriptor, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t written = ::write(descriptor, contents.data(), contents.size());
    if (written < 0 && errno != EINTR) return last_error();
    if (written > 0) contents.remove_prefix(static_cast<std::size_t>(written));
  }
  return {};
}

std::error_code write_and_sync(const fs::path& path, std::string_view contents) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) return last_error();
  std::error_code error = write_all(descriptor, contents);
  const bool synced = ::fsync(descriptor) == 0 || errno == EINVAL;  // A pipe has nothing to sync.
  if (!synced && !error) error = last_error();
  if (::close(descriptor) != 0 && !error) error = last_error();
  return error;
}

std::error_code replace(const fs::path& path, std::string_view contents) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  if (!error && target.has_parent_path()) fs::create_directories(target.parent_path(), error);
  if (error) return error;

  const fs::path temporary = target.parent_path() / fmt::format(".podium-{}.tmp", ::gettid());
  error = write_and_sync(temporary, contents);
  if (!error) fs::rename(temporary, target, error);
  if (error) ::unlink(temporary.c_str());
  return error;
}

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.parent_path() == "/dev/fd";
}

void write_atomically(const fs::path& path, std::string_view contents) {
  const std::error_code error = is_stream(path) ? write_and_sync(path, contents) : replace(path, contents);
  if (!error) return;

  const std::string message = fmt::format("cannot write {}: {}", path.string(), error.message());
  if (error == std::errc::no_space_on_device || error == std::errc::io_error) throw MachineError(message);
  throw UsageError(message);
}

}  // namespace podium
