// Reads zip, tar, 7z and rar files with libarchive. It writes nothing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "harness/contest/moment.hpp"

namespace podium::contest {

/// Anything in an archive but a folder.
struct Member {
  std::string path;  ///< As the archive has it, which may lead anywhere.
  bool is_file = false;
  Moment modified;
  /// Throws Unreadable if it is damaged or encrypted, or has more bytes than this.
  std::function<std::string(std::uint64_t most_bytes)> read;
};

/// Throws Unreadable, or a MachineError that says what to install.
void read_archive(const std::filesystem::path& file, const std::function<void(const Member&)>& visit);

}  // namespace podium::contest
