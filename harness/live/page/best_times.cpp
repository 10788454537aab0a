#include "harness/live/page/best_times.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/format.hpp"

namespace podium::contest {
namespace {

struct Pass {
  Moment date;
  double time_s = 0;
  std::string team;
};

/// Oldest first.
std::vector<Pass> passes_at(const ContestProblem& problem, const Docket& docket, const Board& board) {
  std::vector<Pass> passes;
  for (const Standing& standing : board.standings) {
    if (!standing.facts.disqualified.empty()) continue;
    for (const Solution* solution : docket.attempts_of(standing.team, problem)) {
      const Moment date = solution->attempt->submitted.moment;
      if (solution->outcome.verdict == Verdict::passed && !solution->lateness.is_late() &&
          date <= board.frozen.value_or(date))
        passes.push_back({date, solution->outcome.time_s,
                          standing.facts.alias.empty() ? standing.team : standing.facts.alias});
    }
  }
  std::ranges::stable_sort(passes, {}, &Pass::date);
  return passes;
}

Chart chart_of(const ContestProblem& problem, const std::vector<Pass>& passes) {
  const auto elapsed_s = [&](const Pass& pass) {
    return static_cast<double>((pass.date - passes.front().date).count());
  };
  const double span_s = elapsed_s(passes.back());
  const auto [unit, unit_s] = span_s > 3 * 86400  ? std::pair("days", 86400.0)
                              : span_s > 3 * 3600 ? std::pair("hours", 3600.0)
                                                  : std::pair("minutes", 60.0);
  Plot plot{.x = Axis::linear(fmt::format("{} since the first right answer", unit), 0,
                              std::max(1.0, span_s / unit_s))};

  // A staircase, with a point for each team that lowered it.
  Plot::Series steps{.name = "a new best time", .colour = Colour::blue};
  Plot::Guide stairs;
  std::vector<double> times;
  for (const Pass& pass : passes) {
    if (!times.empty() && pass.time_s >= times.back()) continue;
    const double x = elapsed_s(pass) / unit_s;
    if (!times.empty()) stairs.points.push_back({x, times.back()});
    times.push_back(pass.time_s);
    stairs.points.push_back({x, pass.time_s});
    steps.points.push_back({x, pass.time_s, fmt::format("{} by {}", format_seconds(pass.time_s), pass.team)});
  }
  stairs.points.push_back({plot.x.high, times.back()});
  plot.y = Axis::log("time", times, seconds_label);
  plot.series = {steps};
  plot.guides = {stairs};
  return {.title = fmt::format("{}: the best time so far", problem.letter),
          .caption = fmt::format("{}. It stands at {}.", problem.title, steps.points.back().tip),
          .body = std::move(plot)};
}

}  // namespace

std::vector<Chart> best_times(const Docket& docket, const Board& board) {
  std::vector<Chart> charts;
  for (const ContestProblem& problem : docket.contest.problems) {
    const std::vector<Pass> passes = passes_at(problem, docket, board);
    if (!passes.empty()) charts.push_back(chart_of(problem, passes));
  }
  return charts;
}

}  // namespace podium::contest
