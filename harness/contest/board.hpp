// A leaderboard as data. Scoring fills in its ranks and points, and every format is a function of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/contest/ledger.hpp"
#include "harness/contest/outcome.hpp"
#include "harness/contest/rules.hpp"

namespace podium::contest {

/// One team at one problem.
struct Cell {
  int attempts = 0;  ///< But for those that came too late.
  Attempt counted;   ///< Means nothing without attempts.
  Outcome outcome;
  double public_time_s = 0;  ///< Which thresholds of time are for, also in a final.
  Lateness lateness;

  std::optional<int> rank;
  std::optional<double>
      shared_speedup;  ///< The geometric mean over the teams of its rank, from which points follow.
  double penalty = 0;
  double points = 0;  ///< Weighted, and after the penalties.

  [[nodiscard]] bool solved() const { return attempts > 0 && outcome.verdict == Verdict::passed; }
  /// The machine could not run it, which is not worth 0 points but none yet.
  [[nodiscard]] bool unjudged() const { return attempts > 0 && outcome.verdict == Verdict::skipped; }
};

struct Standing {
  std::string team;
  TeamRules facts;
  std::vector<Cell> cells;  ///< One for each problem.

  int solved = 0;
  std::optional<int> rank;  ///< None for a team that is disqualified or has solved nothing.
  std::optional<double> score;
  double speed = 0;  ///< The geometric mean of its speed-ups, which orders teams of one score.
};

struct BoardProblem {
  std::string letter;
  std::string title;  ///< With its types, and on a running board its sizes.
  std::string baseline;
  std::string name;  ///< The problem's alone.
  Marking marking;
};

struct Board {
  std::string name;
  bool final = false;
  std::string machine;
  Scoring scoring;
  Counts counts = Counts::last;
  std::optional<Moment> deadline;
  std::optional<Moment> frozen;  ///< Later attempts are left out.
  std::vector<std::string> terms;
  std::vector<BoardProblem> problems;
  std::vector<Standing> standings;
  std::vector<Holder> records;
  std::vector<std::string> warnings;
  std::vector<std::string> doubts;  ///< The warnings that name a team.

  [[nodiscard]] std::string_view kind() const { return final ? "final" : frozen ? "frozen" : "running"; }

  [[nodiscard]] std::vector<std::string> all_warnings() const {
    std::vector<std::string> all = doubts;
    all.insert(all.end(), warnings.begin(), warnings.end());
    return all;
  }
};

}  // namespace podium::contest
