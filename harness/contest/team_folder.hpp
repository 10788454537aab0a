// Finds the entries in a folder as people send it: among test drivers, Makefiles, reports and old versions.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "harness/contest/contest.hpp"

namespace podium::contest {

struct Entry {
  std::string file;  ///< Its path within the folder.
  Sources sources;
};

struct TeamFolder {
  std::vector<Entry> entries;         ///< Oldest first.
  std::vector<std::string> faults;    ///< What could not be read, or was in doubt.
  std::vector<std::string> left_out;  ///< A sentence for each file that no entry needs.
};

/// `stored` are the hashes of the team's attempts: what was an entry stays one while it is unchanged.
TeamFolder find_entries(const Contest& contest, const std::filesystem::path& folder,
                        const std::set<std::string>& stored = {});

/// This file, with what it needs from its folder. Throws UsageError.
Entry read_entry(const Contest& contest, const std::filesystem::path& file);

}  // namespace podium::contest
