// A source file together with the files of its folder that it needs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/contest/moment.hpp"

namespace podium::contest {

struct Sources {
  std::string text;
  std::map<std::string, std::string> included;  ///< All the other files, by their paths within the folder.
  std::set<std::string> linked;                 ///< Those of them that are compiled by themselves.
  std::set<std::filesystem::path> origins;      ///< Where they were found.
  Moment modified;                              ///< The latest of them all.

  /// With nothing included, it is what sha256sum prints.
  [[nodiscard]] std::string hash() const;
  /// Writes them into a folder, with the source at the path `file`.
  void write(const std::filesystem::path& folder, const std::string& file) const;
};

/// Reads `file`, a path within `folder`, and what it includes or imports. A header that is not where a
/// compiler would look is sought among `others`, as a Makefile's -I would find it, and is then kept beside
/// the source. Takes nothing from outside the folder, not even through a link. Throws UsageError if the file
/// is unreadable or is such a link, or if there is more than `most_bytes`.
Sources read_sources(const std::filesystem::path& folder, const std::filesystem::path& file,
                     std::uint64_t most_bytes = UINT64_MAX,
                     std::span<const std::filesystem::path> others = {});

/// Whether a name is that of a hidden file, or of what macOS adds to archives.
bool is_hidden(const std::filesystem::path& name);

/// What is not hidden in a folder, in the order of the names. Throws UsageError.
std::vector<std::filesystem::path> contents_of(const std::filesystem::path& folder);

/// A name that JSON can hold. One that is not UTF-8 gets a tag, so that no two become the same.
std::string storable(const std::string& name);

}  // namespace podium::contest
