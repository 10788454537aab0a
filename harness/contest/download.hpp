// Tells the teams apart in what Canvas, Moodle or GitHub Classroom hand an organiser.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/contest/lateness.hpp"

namespace podium::contest {

/// One team's part of a download.
struct Parcel {
  struct File {
    std::filesystem::path path;    ///< In the team's folder.
    std::filesystem::path stored;  ///< Where it can be read now.
  };

  std::string name;
  std::string id;
  Dating dating;
  std::vector<File> files;
  std::filesystem::path clone;  ///< In place of files.
};

/// By its extension.
bool is_archive(const std::filesystem::path& file);

/// Why a path from an archive cannot be one in a team's folder; empty if it can.
std::string path_fault(const std::string& path);

/// Whether a hidden name is part of it.
bool is_hidden_path(const std::filesystem::path& path);

/// `download` is an archive, which is unpacked in `scratch`, or a folder. What is not taken is named in
/// `refusals`. Throws UsageError if it cannot be read, or holds no team.
std::vector<Parcel> read_download(const std::filesystem::path& download, const std::filesystem::path& scratch,
                                  std::uint64_t most_bytes, std::vector<std::string>& refusals);

/// The refusal of something that would take a team past `most_bytes`.
std::string too_large(std::uint64_t most_bytes);

}  // namespace podium::contest
