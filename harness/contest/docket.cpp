#include "harness/contest/docket.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "harness/base/parallel.hpp"
#include "harness/base/sha256.hpp"
#include "harness/contest/announce.hpp"
#include "harness/contest/scoring.hpp"
#include "harness/report/text.hpp"

namespace podium::contest {
namespace {

/// The ledger's order holds among uploads and among files. Between the two the date decides, and at one date
/// the upload is the later.
bool predates(const Attempt& attempt, const Attempt& other) {
  const auto order = [](const Attempt& one) { return std::pair(one.submitted.moment, one.upload > 0); };
  return (attempt.upload > 0) != (other.upload > 0) && order(attempt) < order(other);
}

}  // namespace

std::string Solution::name() const {
  return attempt->team + "/" + std::filesystem::path(attempt->file).stem().string();
}

std::string Solution::identity() const {
  return fmt::format("{}/{}/{}", attempt->team, attempt->file, attempt->hash);
}

Docket::Docket(const Contest& held, Ledger& kept, Referee& judging)
    : contest(held), ledger(kept), referee(judging) {
  for (const Attempt& attempt : ledger.attempts()) {
    if (!contest.rules.team(attempt.team).withdrawn) enter(attempt);
  }
  choose_wanted();
}

std::string Docket::key_of(const ContestProblem& problem, std::string_view subject) const {
  return sha256_hex(fmt::format("{}\n{}\n{}", subject, problem.terms, referee.environment()));
}

Placement Docket::place(const Attempt& attempt) {
  try {
    return place_entry(contest, attempt.file, ledger.sources_of(attempt), attempt.by_definition);
  } catch (const UsageError& error) {
    lost_.insert(attempt.number);
    losses_.push_back(
        fmt::format("attempt {} of {} has lost its source: {}; put it back, there or in the team's folder",
                    attempt.ordinal, attempt.team, error.what()));
    return {.problems = problems_of_lost(attempt)};
  }
}

/// By its judgements, or else by its name. Failing both, a file's last version may have entered any problem,
/// and then no earlier attempt must count in its place.
std::vector<const ContestProblem*> Docket::problems_of_lost(const Attempt& attempt) const {
  std::vector<const ContestProblem*> all;
  std::vector<const ContestProblem*> judged;
  for (const ContestProblem& problem : contest.problems) {
    all.push_back(&problem);
    if (ledger.has_judgement(key_of(problem, Solution{.attempt = &attempt}.identity())))
      judged.push_back(&problem);
  }
  if (!judged.empty()) return judged;
  const std::vector<const ContestProblem*> named = place_entry(contest, attempt.file, {}).problems;
  const bool is_replaced = std::ranges::any_of(
      std::views::drop(ledger.attempts(), attempt.number),
      [&](const Attempt& later) { return later.team == attempt.team && later.file == attempt.file; });
  return named.empty() && !is_replaced ? all : named;
}

void Docket::enter(const Attempt& attempt) {
  Placement placement = place(attempt);
  if (placement.problems.empty()) placement.problems.push_back(nullptr);
  const Lateness lateness = lateness_of(attempt.team, attempt.submitted, contest.rules);
  for (const ContestProblem* problem : placement.problems) {
    Solution solution{.attempt = &attempt, .problem = problem, .lateness = lateness};
    if (!lateness.is_judged()) {
      solution.outcome.reason = lateness.reason;
    } else if (is_lost(attempt)) {
      solution.outcome.reason = "its source is lost";
    } else if (!placement.obstacle.empty()) {
      solution.outcome = {.verdict = Verdict::unsupported, .reason = headline(placement.obstacle)};
    } else {
      solution.key = key_of(*problem, solution.identity());
    }
    if (problem != nullptr && lateness.is_judged()) {
      std::vector<std::size_t>& indices = in_time_[{attempt.team, problem}];
      auto position = indices.end();
      while (position != indices.begin() && predates(attempt, *solutions_[position[-1]].attempt)) --position;
      indices.insert(position, solutions_.size());
    }
    solutions_.push_back(std::move(solution));
  }
}

void Docket::choose_wanted() {
  for (const auto& [team_and_problem, indices] : in_time_) {
    const bool disqualified = !contest.rules.team(team_and_problem.first).disqualified.empty();
    std::set<std::string> later_files;
    for (const std::size_t index : std::views::reverse(indices)) {
      Solution& solution = solutions_[index];
      const bool latest = later_files.insert(solution.attempt->file).second;
      if (solution.key.empty()) continue;
      std::string& reason = solution.outcome.reason;
      reason = referee.obstacle(solution.attempt->file);
      if (!latest && contest.rules.counts == Counts::last && solution.attempt->upload == 0)
        reason = "a later attempt replaced it";
      if (disqualified) reason = "the team is disqualified";
      solution.wanted = reason.empty();
      if (solution.wanted) reason = "it waits to be judged";
    }
  }
}

std::vector<const Solution*> Docket::wanted(Share share) const {
  // An attempt that repeats an earlier one has its key.
  std::map<std::pair<std::string, std::string>, const Solution*> in_order;
  for (const Solution& solution : solutions_) {
    if (solution.wanted) in_order.try_emplace({solution.identity(), solution.key}, &solution);
  }
  std::vector<const Solution*> mine;
  int position = 0;
  for (const auto& [order, solution] : in_order) {
    if (position++ % share.count == share.index - 1) mine.push_back(solution);
  }
  return mine;
}

Source Docket::source_of(const Attempt& attempt, const ContestProblem& problem,
                         const std::string& name) const {
  return problem.source_of(name, ledger.folder_of(attempt), attempt.file, attempt.included, attempt.linked);
}

void Docket::judge(Share share) {
  std::vector<const Solution*> pending = wanted(share);
  const std::size_t kept =
      std::erase_if(pending, [&](const Solution* solution) { return ledger.has_judgement(solution->key); });
  announce(fmt::format("To judge: {}. Already judged: {}.", pending.size(), kept));
  judge(pending);
}

void Docket::judge(std::span<const Solution* const> pending) {
  // Compiling is parallel, and so must not overlap with timing.
  const std::size_t batch = 4 * static_cast<std::size_t>(usable_threads());
  std::map<std::string, Outcome> inconclusive;
  for (std::size_t first = 0; first < pending.size(); first += batch) {
    std::vector<Source> sources;
    for (std::size_t i = first; i < std::min(first + batch, pending.size()); ++i)
      sources.push_back(source_of(*pending[i]->attempt, *pending[i]->problem, pending[i]->name()));
    std::vector<Compiled> compiled = referee.compile(sources);
    for (std::size_t i = 0; i < compiled.size(); ++i) {
      const Solution& solution = *pending[first + i];
      Run run = referee.judge(*solution.problem, std::exchange(compiled[i], nullptr));
      run.labels = {{"team", solution.attempt->team},
                    {"file", solution.attempt->file},
                    {"source_hash", solution.attempt->hash}};
      const Outcome outcome = outcome_of(run.records, solution.name(), Timed::apart);
      if (is_conclusive(run)) {
        ledger.keep_judgement(solution.key, run);
      } else {
        inconclusive[solution.key] = outcome;
      }
      announce(fmt::format("[{}/{}] {} {}/{}: {}", first + i + 1, pending.size(), solution.problem->letter,
                           solution.attempt->team, solution.attempt->file, summary_of(outcome)));
    }
  }

  for (Solution& solution : solutions_) {
    if (solution.key.empty()) continue;
    if (ledger.has_judgement(solution.key)) {
      solution.outcome = outcome_of(ledger.judgement(solution.key).records, solution.name(), Timed::apart);
    } else if (inconclusive.contains(solution.key)) {
      solution.outcome = inconclusive.at(solution.key);
    }
  }
}

std::vector<const Solution*> Docket::attempts_of(const std::string& team,
                                                 const ContestProblem& problem) const {
  std::vector<const Solution*> attempts;
  if (const auto found = in_time_.find({team, &problem}); found != in_time_.end()) {
    for (const std::size_t index : found->second) {
      if (solutions_[index].attempt->submitted.moment <= until) attempts.push_back(&solutions_[index]);
    }
  }
  return attempts;
}

const Solution* Docket::counted(const std::string& team, const ContestProblem& problem) const {
  const std::vector<const Solution*> attempts = attempts_of(team, problem);
  if (attempts.empty()) return nullptr;
  const auto worth = [&](const Solution* solution) {
    const Outcome& outcome = solution->outcome;
    const double credit = solution->lateness.credit();
    return std::pair(credit * marks_of(problem.marking, outcome, outcome.time_s),
                     credit * outcome.speedup.value);
  };
  const Solution* const best = *std::ranges::max_element(attempts, {}, worth);
  const bool takes_best = contest.rules.counts == Counts::best && best->outcome.verdict == Verdict::passed;
  return takes_best ? best : attempts.back();
}

Run Docket::race(const std::string& purpose, const ContestProblem& problem, std::span<const Task> tasks,
                 std::span<const Source> entries) {
  std::string subject = purpose;
  for (const Task& task : tasks) subject += fmt::format("\n{} {}", name_of(task.dtype), task.shape);
  for (const Source& entry : entries)
    subject += fmt::format("\n{}/{}", entry.name, entry.path.lexically_relative(ledger.folder()).string());
  const std::string key = key_of(problem, subject);
  if (ledger.has_judgement(key)) return ledger.judgement(key);

  announce(fmt::format("{}: timing {} together.", purpose, podium::counted(entries.size(), "attempt")));
  Run run = referee.race(problem, tasks, referee.compile(entries));
  run.labels["race"] = purpose;
  if (is_conclusive(run)) ledger.keep_judgement(key, run);
  return run;
}

}  // namespace podium::contest
