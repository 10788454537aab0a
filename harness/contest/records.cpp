#include "harness/contest/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace podium::contest {
namespace {

const Solution* fastest_at(const Docket& docket, const ContestProblem& problem) {
  const Solution* fastest = nullptr;
  for (const Solution& solution : docket.solutions()) {
    const bool eligible = solution.problem == &problem && solution.outcome.verdict == Verdict::passed &&
                          !solution.lateness.is_late() &&
                          docket.contest.rules.team(solution.attempt->team).disqualified.empty();
    if (eligible && (fastest == nullptr || solution.outcome.speedup.value > fastest->outcome.speedup.value))
      fastest = &solution;
  }
  return fastest;
}

/// The challenger's outcome in their race, if it won.
std::optional<Outcome> challenge(Docket& docket, const Solution& challenger, const Holder& holder) {
  const Attempt& held = docket.ledger.attempts().at(holder.attempt - 1);
  if (held.hash == challenger.attempt->hash || !docket.referee.obstacle(held.file).empty())
    return std::nullopt;
  if (docket.is_lost(held))
    return challenger.outcome.speedup.value > holder.speedup ? std::optional(challenger.outcome)
                                                             : std::nullopt;
  const ContestProblem& problem = *challenger.problem;
  const std::array entries = {docket.source_of(held, problem, "holder"),
                              docket.source_of(*challenger.attempt, problem, "challenger")};
  const Run run = docket.race("Record of " + problem.letter, problem, problem.public_tasks, entries);
  const Outcome old = outcome_of(run.records, "holder", Timed::together);
  Outcome outcome = outcome_of(run.records, "challenger", Timed::together);
  // A holder that now fails is beaten by any pass. One that the machine skipped is not.
  const bool wins =
      outcome.verdict == Verdict::passed &&
      (old.verdict == Verdict::passed ? surely_ahead(outcome.merit, old.merit) : is_failure(old.verdict));
  return wins ? std::optional(std::move(outcome)) : std::nullopt;
}

}  // namespace

bool is_record_of(const Holder& holder, const ContestProblem& problem) {
  return holder.task == problem.title && holder.baseline == problem.baseline_name &&
         holder.conditions.value_or(problem.conditions) == problem.conditions;
}

std::vector<Holder> standing_records(const std::vector<Holder>& history, const Rules& rules) {
  std::map<std::tuple<std::string, std::string, std::string, std::optional<std::string>>, const Holder*>
      latest;
  for (const Holder& holder : history) {
    const TeamRules team = rules.team(holder.team);
    if (!team.disqualified.empty() || team.withdrawn ||
        lateness_of(holder.team, holder.submitted, rules).is_late())
      continue;
    latest.erase({holder.task, holder.machine, holder.baseline, std::nullopt});
    latest[{holder.task, holder.machine, holder.baseline, holder.conditions}] = &holder;
  }
  std::vector<Holder> records;
  for (const auto& [key, holder] : latest) {
    Holder& record = records.emplace_back(*holder);
    if (record.affiliation.empty()) record.affiliation = rules.team(record.team).affiliation;
  }
  return records;
}

void update_records(Docket& docket) {
  const Rules& rules = docket.contest.rules;
  const std::string machine = docket.referee.machine();
  for (const ContestProblem& problem : docket.contest.problems) {
    const Solution* const fastest = fastest_at(docket, problem);
    if (fastest == nullptr) continue;
    const std::vector<Holder> records = standing_records(docket.ledger.holders(), rules);
    const auto holder = std::ranges::find_if(
        records, [&](const Holder& h) { return is_record_of(h, problem) && h.machine == machine; });
    const std::optional<Outcome> outcome =
        holder == records.end() ? fastest->outcome : challenge(docket, *fastest, *holder);
    if (!outcome) continue;
    const Attempt& attempt = *fastest->attempt;
    docket.ledger.add_holder({.task = problem.title,
                              .machine = machine,
                              .team = attempt.team,
                              .affiliation = rules.team(attempt.team).affiliation,
                              .attempt = attempt.number,
                              .hash = attempt.hash,
                              .date = now(),
                              .time_ms = outcome->time_s * 1e3,
                              .baseline = problem.baseline_name,
                              .speedup = outcome->speedup.value,
                              .conditions = problem.conditions});
  }
}

}  // namespace podium::contest
