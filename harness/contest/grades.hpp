// Marks in the forms that course systems take.
#pragma once

#include <span>
#include <string>

#include "harness/contest/board.hpp"
#include "harness/contest/contest.hpp"

namespace podium::contest {

/// For the import of Canvas's gradebook. Teams that `rules` name and that sent nothing get a row too.
std::string grades_csv(const Board& board, const Rules& rules);

/// What a rehearsal found at one problem.
struct Rehearsed {
  const ContestProblem* problem = nullptr;
  Outcome outcome;
  std::string report;
  std::optional<Outcome> hidden;  ///< Only if the rules ask for it, and `outcome` passed.
};

/// Gradescope's results.json. Of several entries for a problem, the last counts.
std::string gradescope_json(const Contest& contest, std::span<const Rehearsed> entries,
                            const std::string& notes);

}  // namespace podium::contest
