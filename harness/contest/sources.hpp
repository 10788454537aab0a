// A source file together with the files beside it that it includes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "harness/contest/moment.hpp"

namespace podium::contest {

struct Sources {
  std::string text;
  std::map<std::string, std::string> included;  ///< By their paths within the folder.
  Moment modified;                              ///< The latest of them all.

  /// With nothing included, it is what sha256sum prints.
  [[nodiscard]] std::string hash() const;
  /// Writes them into a folder, with the source under the name `file`.
  void write(const std::filesystem::path& folder, const std::string& file) const;
};

/// Takes nothing from outside the file's folder, not even through a link. Throws UsageError if the file is
/// unreadable or is such a link, or if there is more than `most_bytes`.
Sources read_sources(const std::filesystem::path& file, std::uint64_t most_bytes = UINT64_MAX);

}  // namespace podium::contest
