#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "harness/base/posix.hpp"

namespace podium {

/// A new folder that only this user can enter. It goes, with all in it, when the object does.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::error_code error;
    const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
    std::string name = std::filesystem::absolute(error ? "/tmp" : parent) / "podium-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw_system_error("create " + name);
    path_ = std::filesystem::canonical(name);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace podium
