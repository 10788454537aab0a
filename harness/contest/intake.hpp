// Looks through submissions/TEAM/ and the uploads, and adds what is new to the ledger.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/contest/contest.hpp"
#include "harness/contest/ledger.hpp"
#include "harness/contest/spool.hpp"

namespace podium::contest {

struct Intake {
  /// Every team that has a folder, a token or an attempt and has not withdrawn, with what it should know
  /// about files that were not taken.
  std::map<std::string, std::vector<std::string>> teams;
  std::vector<std::string> warnings;  ///< For the organiser.
};

/// `is_due` chooses among the uploads that the ledger lacks. Without it, all are taken.
Intake take_submissions(const std::filesystem::path& submissions, const Contest& contest, Ledger& ledger,
                        const std::function<bool(const Upload&)>& is_due = {});

/// The same for one team's folder.
void take_team(const std::filesystem::path& folder, const Contest& contest, Ledger& ledger, Intake& intake);

/// A sentence, if an attempt that is dated in time was missing when the contest closed; else empty.
std::string doubt_about_date(const Attempt& attempt, const Rules& rules);

}  // namespace podium::contest
