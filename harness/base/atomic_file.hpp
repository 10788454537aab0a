// Writing a file so that a reader, or a crash, finds either the old contents or the new.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace podium {

/// Whether the path is a device, a pipe or an open descriptor such as /dev/stdout, which cannot be replaced.
bool is_stream(const std::filesystem::path& path);

/// Creates missing directories, writes through a symbolic link, and keeps permissions. A stream is written in
/// place. Throws UsageError for a path that cannot be written, MachineError for a failing disk.
void write_atomically(const std::filesystem::path& path, std::string_view contents);

/// The same for files that belong together: none is replaced until all have been written.
class StagedFiles {
 public:
  StagedFiles() = default;
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;
  ~StagedFiles();

  void add(const std::filesystem::path& path, std::string_view contents);
  void commit();

 private:
  struct Staged {
    std::filesystem::path temporary;
    std::filesystem::path target;
  };

  std::vector<Staged> staged_;
};

}  // namespace podium
