#include "harness/contest/standings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "harness/base/sha256.hpp"
#include "harness/contest/records.hpp"
#include "harness/contest/scoring.hpp"
#include "harness/report/text.hpp"

namespace podium::contest {
namespace {

struct Counted {
  const Solution* solution;
  Cell* cell;
};

/// Adds the solution's public records. Each entry had the baseline timed beside it, and later ones get a
/// number.
void add_public_records(const Docket& docket, const Solution& solution, std::size_t number, Run& run) {
  const ContestProblem& problem = *solution.problem;
  if (solution.key.empty() || !docket.ledger.has_judgement(solution.key)) {
    run.records.push_back(untimed_record(problem, problem.public_tasks.front(), solution.name(),
                                         {solution.outcome.verdict, solution.outcome.reason}));
    return;
  }
  const std::string& baseline = problem.baseline_name;
  const std::string numbered = number == 1 ? baseline : fmt::format("{}#{}", baseline, number);
  for (Record& record : docket.ledger.judgement(solution.key).records) {
    if (record.variant == baseline) record.variant = numbered;
    if (record.baseline == baseline) record.baseline = numbered;
    if (record.vendor == baseline) record.vendor = numbered;
    record.rank.reset();
    run.records.push_back(std::move(record));
  }
}

/// What was doubtful at the public sizes stays so. Of a hidden case no figure is told, since an entry that
/// forges its clock can choose the figure.
std::vector<std::string> final_warnings(std::vector<std::string> warnings,
                                        const std::vector<std::string>& hidden) {
  static const std::regex figure(R"(\d[\d.e+-]*( [nuµm]*s\b)?)");
  for (const std::string& warning : hidden) {
    std::string words = "on a hidden case: " + std::regex_replace(warning, figure, "…");
    if (std::ranges::count(warnings, words) == 0) warnings.push_back(std::move(words));
  }
  return warnings;
}

void hold_final(Docket& docket, const ContestProblem& problem, std::vector<Counted> finalists, Run& run) {
  for (std::size_t i = 0; i < problem.hidden_tasks.size() && !finalists.empty(); ++i) {
    std::vector<Source> entries;
    entries.reserve(finalists.size());
    for (const Counted& finalist : finalists)
      entries.push_back(docket.source_of(*finalist.solution->attempt, problem, finalist.solution->name()));
    const std::string purpose =
        fmt::format("Final of {}, case {} of {}", problem.letter, i + 1, problem.hidden_tasks.size());
    const Run race = docket.race(purpose, problem, {&problem.hidden_tasks[i], 1}, entries);
    run.records.insert(run.records.end(), race.records.begin(), race.records.end());

    for (const Counted& finalist : finalists) {
      Outcome& outcome = finalist.cell->outcome =
          outcome_of(run.records, finalist.solution->name(), Timed::together);
      // The reason would tell the size, and so would the time.
      outcome.time_s = 0;
      outcome.warnings = final_warnings(finalist.solution->outcome.warnings, outcome.warnings);
      if (outcome.verdict != Verdict::passed) outcome.reason = "on a hidden case";
    }
    std::erase_if(finalists, [](const Counted& finalist) { return !finalist.cell->solved(); });
  }
}

void add_problem(Docket& docket, std::size_t index, Result& result) {
  const ContestProblem& problem = docket.contest.problems[index];
  Board& board = result.board;
  board.problems.push_back({problem.letter, board.final ? problem.name : problem.title, problem.baseline_name,
                            problem.problem->info.name, problem.marking});

  std::vector<Counted> finalists;
  std::size_t entered = 0;
  for (Standing& standing : board.standings) {
    const Solution* const solution = docket.counted(standing.team, problem);
    if (solution == nullptr) continue;
    Cell& cell = standing.cells[index] = {
        .attempts = static_cast<int>(docket.attempts_of(standing.team, problem).size()),
        .counted = *solution->attempt,
        .outcome = solution->outcome,
        .public_time_s = solution->outcome.time_s,
        .lateness = solution->lateness};
    if (!standing.facts.disqualified.empty()) {
      cell.outcome = {.reason = "the team is disqualified"};
      continue;
    }
    if (std::string doubt = doubt_about_date(cell.counted, docket.contest.rules); !doubt.empty())
      board.doubts.push_back(std::move(doubt));
    if (board.final && cell.solved()) {
      finalists.push_back({solution, &cell});
    } else {
      add_public_records(docket, *solution, ++entered, result.run);
    }
  }
  Run final;
  hold_final(docket, problem, finalists, final);
  result.run.records.insert(result.run.records.end(), final.records.begin(), final.records.end());
}

/// What the rules say of a team, with the id that an import gave it and the alias that it needs.
TeamRules facts_of(const std::string& team, const Docket& docket) {
  TeamRules facts = docket.contest.rules.team(team);
  const std::span<const Delivery> deliveries = docket.ledger.deliveries(team);
  if (facts.ids.empty() && !deliveries.empty()) facts.ids = {deliveries.back().id};
  if (facts.alias.empty() && docket.contest.rules.aliases)
    facts.alias = fmt::format("team-{:.8}", sha256_hex(docket.ledger.secret() + team));
  return facts;
}

std::size_t count_unjudged(const Docket& docket, const Board& board) {
  std::size_t unjudged = 0;
  for (const Standing& standing : board.standings) {
    for (std::size_t i = 0; i < standing.cells.size() && standing.facts.disqualified.empty(); ++i) {
      const auto skipped = [](const Solution* solution) {
        return solution->outcome.verdict == Verdict::skipped;
      };
      const Cell& cell = standing.cells[i];
      const bool might_count =
          board.counts == Counts::best &&
          std::ranges::any_of(docket.attempts_of(standing.team, docket.contest.problems[i]), skipped);
      if (might_count || cell.unjudged()) ++unjudged;
    }
  }
  return unjudged;
}

}  // namespace

Result draw_up_board(Docket& docket, const Intake& intake, bool final) {
  const Rules& rules = docket.contest.rules;
  std::vector<Holder> holders = docket.ledger.holders();
  std::erase_if(holders, [&](const Holder& holder) { return holder.submitted.moment > docket.until; });
  Result result{.board = {.name = rules.name,
                          .final = final,
                          .machine = docket.referee.machine(),
                          .scoring = rules.scoring,
                          .counts = rules.counts,
                          .deadline = rules.deadline,
                          .terms = rules.terms_of_entries(),
                          .records = standing_records(holders, rules)},
                .run = docket.referee.stamp()};
  Board& board = result.board;
  result.run.seed = 0;
  const std::size_t problems = docket.contest.problems.size();
  for (const auto& [team, notices] : intake.teams)
    board.standings.push_back(
        {.team = team, .facts = facts_of(team, docket), .cells = std::vector<Cell>(problems)});
  for (Holder& record : board.records) {
    const auto is_its = [&](const ContestProblem& problem) { return is_record_of(record, problem); };
    if (std::ranges::count(docket.contest.problems, record.task, &ContestProblem::title) > 0 &&
        std::ranges::none_of(docket.contest.problems, is_its))
      record.task += ", under other rules";
  }
  for (std::size_t index = 0; index < problems; ++index) add_problem(docket, index, result);

  if (const std::size_t unjudged = count_unjudged(docket, board); unjudged > 0) {
    board.warnings.push_back(
        fmt::format("The board is incomplete: this machine has not run {} of the entries.", unjudged));
  }
  if (std::ranges::count(board.problems, "openblas", &BoardProblem::baseline) > 0)
    board.warnings.insert(board.warnings.end(), result.run.warnings.begin(), result.run.warnings.end());
  score(board);
  return result;
}

Board board_for_teams(Docket docket, const Intake& intake) {
  const std::optional<Moment> freeze = docket.contest.rules.freeze;
  docket.until = freeze.value_or(Moment::max());
  Board board = draw_up_board(docket, intake, false).board;
  if (now() > docket.until) board.frozen = freeze;
  return board;
}

}  // namespace podium::contest
