#include "harness/contest/scoring.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

bool reaches(const Mark& mark, const Marking& marking, const Outcome& outcome, double time_s) {
  if (mark.what == Mark::For::time_ms) return time_s * 1e3 <= mark.threshold;
  if (mark.what == Mark::For::speedup) return outcome.speedup.value >= mark.threshold;
  return mark.what == Mark::For::being_right ||
         outcome.rate.per_s / 1e7 / *marking.peak_gflops >= mark.threshold;
}

void score_problem(Board& board, std::size_t problem) {
  const Marking& marking = board.problems[problem].marking;
  std::vector<Cell*> cells;
  std::vector<Contender> contenders;
  for (Standing& standing : board.standings) {
    Cell& cell = standing.cells.at(problem);
    if (!competes(standing) || !cell.solved()) continue;
    cells.push_back(&cell);
    contenders.push_back({.merit = cell.outcome.merit, .rank = &cell.rank});
    ++standing.solved;
    cell.points = cell.lateness.credit() * marks_of(marking, cell.outcome, cell.public_time_s);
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
    cell->points *= marking.weight * cell->lateness.credit();
  }
}

/// A team's speed-ups, less what lateness costs, in a weighted geometric mean.
Merit merit_of(const Board& board, const Standing& standing) {
  double weights = 0;
  for (std::size_t i = 0; i < standing.cells.size(); ++i)
    weights += standing.cells[i].solved() ? board.problems[i].marking.weight : 0;
  std::vector<Merit> merits;
  for (std::size_t i = 0; i < standing.cells.size(); ++i) {
    const Cell& cell = standing.cells[i];
    if (!cell.solved()) continue;
    const double power = board.problems[i].marking.weight * standing.solved / weights;
    Merit& merit = merits.emplace_back(cell.outcome.merit);
    for (Estimate* estimate : {&merit.leading, &merit.chasing}) {
      estimate->value = std::pow(estimate->value * cell.lateness.credit(), power);
      if (estimate->log_error) *estimate->log_error *= power;
    }
  }
  return geometric_mean(merits);
}

/// Ranks those of the teams that solved something and have no points.
void rank_by_speedups(Board& board) {
  std::vector<Contender> contenders;
  for (Standing& standing : board.standings) {
    if (standing.solved == 0) continue;
    const Merit merit = merit_of(board, standing);
    standing.speed = merit.leading.value;
    if (!board.scoring.gives_points()) standing.score = standing.speed;
    if (!board.scoring.gives_points() || standing.score == 0)
      contenders.push_back({standing.solved, merit, &standing.rank});
  }
  give_ranks(contenders);
}

void add_up_points(std::vector<Standing>& standings) {
  for (Standing& standing : standings) {
    if (!competes(standing) || (standing.solved == 0 && std::ranges::any_of(standing.cells, &Cell::unjudged)))
      continue;
    standing.score = 0;
    for (const Cell& cell : standing.cells) *standing.score += cell.points;
  }
}

void rank_by_points(std::vector<Standing>& standings) {
  constexpr double rounding = 1e-9;
  for (Standing& standing : standings) {
    if (standing.solved == 0) continue;
    const auto ahead = [&](const Standing& other) { return other.score > *standing.score + rounding; };
    standing.rank = standing.rank.value_or(1) + static_cast<int>(std::ranges::count_if(standings, ahead));
  }
}

}  // namespace

double marks_of(const Marking& marking, const Outcome& outcome, double time_s) {
  double marks = 0;
  for (const Mark& mark : marking.marks) {
    if (outcome.verdict == Verdict::passed && reaches(mark, marking, outcome, time_s)) marks += mark.marks;
  }
  return marks * marking.weight;
}

double most_marks(const Marking& marking) {
  double marks = 0;
  for (const Mark& mark : marking.marks) marks += mark.marks;
  return marks * marking.weight;
}

std::string describe_marks(const Marking& marking) {
  std::vector<std::string> parts;
  for (const Mark& mark : marking.marks) {
    std::string goal = "a right answer";
    if (mark.what == Mark::For::time_ms)
      goal = fmt::format("at most {:g} ms at the public sizes", mark.threshold);
    if (mark.what == Mark::For::speedup) goal = fmt::format("a speed-up of {:g}", mark.threshold);
    if (mark.what == Mark::For::percent_of_peak)
      goal = fmt::format("{:g}% of {:g} GFLOP/s", mark.threshold, *marking.peak_gflops);
    if (mark.marks > 0) parts.push_back(fmt::format("{:g} for {}", mark.marks * marking.weight, goal));
  }
  return fmt::to_string(fmt::join(parts, ", plus "));
}

double contest_points(double speedup, double best, double cap) {
  return speedup <= 1 ? 0 : std::min(cap, best - 1) * ((speedup - 1) / (best - 1));
}

void put_in_order(std::vector<Standing>& standings) {
  std::ranges::stable_sort(standings, {}, [](const Standing& standing) {
    return std::tuple(!competes(standing), standing.rank.value_or(INT_MAX), -standing.solved,
                      -standing.speed);
  });
}

void score(Board& board) {
  for (std::size_t problem = 0; problem < board.problems.size(); ++problem) score_problem(board, problem);
  if (board.scoring.gives_points()) add_up_points(board.standings);
  rank_by_speedups(board);
  if (board.scoring.gives_points()) rank_by_points(board.standings);
  put_in_order(board.standings);
}

}  // namespace podium::contest
