#include "harness/contest/public_board.hpp"

#include <algorithm>

#include "harness/contest/scoring.hpp"

namespace podium::contest {

Board public_board(const Board& board) {
  Board shown = board;
  shown.doubts.clear();
  for (Standing& standing : shown.standings) {
    const TeamRules facts = std::exchange(standing.facts, {});
    if (!facts.alias.empty()) standing.team = facts.alias;
    if (facts.alias.empty()) standing.facts.affiliation = facts.affiliation;
    if (!facts.disqualified.empty()) standing.facts.disqualified = "by the organiser";
    for (Cell& cell : standing.cells) {
      cell.counted = {.number = cell.counted.ordinal};
      cell.outcome.reason.clear();
      cell.outcome.warnings.clear();
    }
  }
  for (Holder& record : shown.records) {
    record.attempt = record.ordinal;
    record.conditions.reset();
    const auto holder = std::ranges::find(board.standings, record.team, &Standing::team);
    if (holder != board.standings.end() && holder->facts.alias.empty()) continue;
    record.team = holder == board.standings.end() ? "" : holder->facts.alias;
    record.affiliation = record.hash = "";
  }
  // Teams that are level would else stand in the order of their true names.
  std::ranges::sort(shown.standings, {}, &Standing::team);
  put_in_order(shown.standings);
  return shown;
}

}  // namespace podium::contest
