#include "harness/base/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "harness/base/error.hpp"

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

std::error_code write_and_close(int descriptor, std::string_view contents) {
  if (descriptor < 0) return last_error();
  std::error_code error = write_all(descriptor, contents);
  const bool synced = ::fsync(descriptor) == 0 || errno == EINVAL;  // A pipe has nothing to sync.
  if (!synced && !error) error = last_error();
  if (::close(descriptor) != 0 && !error) error = last_error();
  return error;
}

void check(const fs::path& path, std::error_code error) {
  if (!error) return;
  const std::string message = fmt::format("cannot write {}: {}", path.string(), error.message());
  const int code = error.value();
  if (code == ENOSPC || code == EDQUOT || code == EFBIG || code == EIO) throw MachineError(message);
  throw UsageError(message);
}

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.parent_path() == "/dev/fd";
}

StagedFiles::~StagedFiles() {
  for (const Staged& file : staged_) ::unlink(file.temporary.c_str());
}

void StagedFiles::add(const fs::path& path, std::string_view contents) {
  // Appending keeps what is in the file behind `>> log`.
  if (is_stream(path))
    return check(path, write_and_close(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), contents));

  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  if (!error && target.has_parent_path()) fs::create_directories(target.parent_path(), error);
  check(path, error);
  struct stat old{};
  const bool replaces = ::stat(target.c_str(), &old) == 0;
  if (replaces && S_ISDIR(old.st_mode)) check(path, std::make_error_code(std::errc::is_a_directory));

  // Machines that share a folder may have the same process ids.
  std::random_device random;
  const fs::path temporary = target.parent_path() / fmt::format(".podium-{:x}{:x}.tmp", random(), random());
  const int descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) check(path, last_error());
  staged_.push_back({temporary, target});
  if (replaces) ::fchmod(descriptor, old.st_mode & ACCESSPERMS);
  check(path, write_and_close(descriptor, contents));
}

void StagedFiles::commit() {
  for (; !staged_.empty(); staged_.pop_back()) {
    std::error_code error;
    fs::rename(staged_.back().temporary, staged_.back().target, error);
    check(staged_.back().target, error);
  }
}

void write_atomically(const fs::path& path, std::string_view contents) {
  StagedFiles files;
  files.add(path, contents);
  files.commit();
}

}  // namespace podium
