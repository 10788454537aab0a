// Turns a download into teams' folders.
#pragma once

#include <filesystem>

#include "harness/contest/contest.hpp"
#include "harness/contest/ledger.hpp"

namespace podium::contest {

/// Writes submissions/TEAM/ for each team whose files are new, and says on stderr what it did and refused. A
/// folder that it replaces goes to submissions/.replaced/. Throws UsageError if the download cannot be read.
void import_download(const std::filesystem::path& download, const std::filesystem::path& submissions,
                     const Contest& contest, Ledger& ledger);

}  // namespace podium::contest
