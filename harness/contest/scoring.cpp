#include "harness/contest/scoring.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <tuple>

namespace podium::contest {
namespace {

struct Contender {
  int tier = 0;  ///< A higher one is ahead whatever the speed-ups are.
  Merit merit;
  std::optional<int>* rank = nullptr;
};

/// A rank is one plus the number who are surely ahead. But it is never better than that of one who measured
/// faster, or an erratic entry would gain by its wide interval.
void give_ranks(std::vector<Contender> contenders) {
  std::ranges::stable_sort(contenders, std::greater(),
                           [](const Contender& c) { return std::pair(c.tier, c.merit.leading.value); });
  int rank = 1;
  for (const Contender& contender : contenders) {
    const auto ahead = std::ranges::count_if(contenders, [&](const Contender& other) {
      return other.tier != contender.tier ? other.tier > contender.tier
                                          : surely_ahead(other.merit, contender.merit);
    });
    *contender.rank = rank = std::max(rank, 1 + static_cast<int>(ahead));
  }
}

bool competes(const Standing& standing) { return standing.facts.disqualified.empty(); }

void score_problem(Board& board, std::size_t problem) {
  std::vector<Cell*> cells;
  std::vector<Contender> contenders;
  for (Standing& standing : board.standings) {
    Cell& cell = standing.cells.at(problem);
    if (!competes(standing) || !cell.solved()) continue;
    cells.push_back(&cell);
    contenders.push_back({.merit = cell.outcome.merit, .rank = &cell.rank});
    ++standing.solved;
  }
  give_ranks(contenders);

  const Scoring& scoring = board.scoring;
  if (scoring.method != Scoring::Method::points) return;
  // No tie gives points to a team that did not beat the baseline.
  std::erase_if(cells, [](const Cell* cell) { return cell->outcome.speedup.value <= 1; });
  std::map<int, std::vector<Estimate>> by_rank;
  for (const Cell* cell : cells) by_rank[*cell->rank].push_back(cell->outcome.speedup);
  for (Cell* cell : cells) {
    const double best = geometric_mean(by_rank.begin()->second).value;
    cell->shared_speedup = geometric_mean(by_rank.at(*cell->rank)).value;
    cell->penalty = scoring.penalty * std::max(0, cell->attempts - scoring.free_attempts);
    cell->points = std::max(0.0, contest_points(*cell->shared_speedup, best, scoring.cap) - cell->penalty);
  }
}

void rank_by_points(std::vector<Standing>& standings) {
  constexpr double rounding = 1e-9;
  for (Standing& standing : standings) {
    if (!competes(standing) || (standing.solved == 0 && std::ranges::any_of(standing.cells, &Cell::unjudged)))
      continue;
    standing.score = 0;
    for (const Cell& cell : standing.cells) *standing.score += cell.points;
  }
  for (Standing& standing : standings) {
    if (standing.solved == 0) continue;
    const auto ahead = [&](const Standing& other) { return other.score > *standing.score + rounding; };
    standing.rank = 1 + static_cast<int>(std::ranges::count_if(standings, ahead));
  }
}

void rank_by_speedups(std::vector<Standing>& standings) {
  std::vector<Contender> contenders;
  for (Standing& standing : standings) {
    if (standing.solved == 0) continue;
    std::vector<Merit> speedups;
    for (const Cell& cell : standing.cells) {
      if (cell.solved()) speedups.push_back(cell.outcome.merit);
    }
    contenders.push_back({standing.solved, geometric_mean(speedups), &standing.rank});
    standing.score = contenders.back().merit.leading.value;
  }
  give_ranks(contenders);
}

}  // namespace

double contest_points(double speedup, double best, double cap) {
  return speedup <= 1 ? 0 : std::min(cap, best - 1) * ((speedup - 1) / (best - 1));
}

void score(Board& board) {
  for (std::size_t problem = 0; problem < board.problems.size(); ++problem) score_problem(board, problem);
  if (board.scoring.method == Scoring::Method::points) {
    rank_by_points(board.standings);
  } else {
    rank_by_speedups(board.standings);
  }
  std::ranges::stable_sort(board.standings, {}, [](const Standing& standing) {
    return std::tuple(!competes(standing), standing.rank.value_or(INT_MAX), -standing.score.value_or(0));
  });
}

}  // namespace podium::contest
