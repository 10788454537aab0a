// The ledger's attempts as the present rules and machine see them: which need judging, and which count.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/contest/ledger.hpp"
#include "harness/contest/outcome.hpp"
#include "harness/contest/placement.hpp"
#include "harness/contest/referee.hpp"

namespace podium::contest {

/// One attempt at one problem.
struct Solution {
  const Attempt* attempt = nullptr;
  const ContestProblem* problem = nullptr;  ///< Null if the file enters none.
  Lateness lateness;
  bool wanted = false;  ///< Whether it needs a judgement, and can have one here.
  std::string key;      ///< Of its judgement.
  Outcome outcome;      ///< `skipped`, with the reason, until it is judged.

  /// "TEAM/STEM", as its records call it.
  [[nodiscard]] std::string name() const;
  /// The same on every machine, whatever order the ledgers have.
  [[nodiscard]] std::string identity() const;
};

/// Share `index` of `count`, from 1.
struct Share {
  int index = 1;
  int count = 1;
};

class Docket {
 public:
  Docket(const Contest& held, Ledger& kept, Referee& judging);

  /// Oldest first.
  [[nodiscard]] const std::vector<Solution>& solutions() const { return solutions_; }
  /// For the organiser: the attempts whose sources were changed or lost.
  [[nodiscard]] const std::vector<std::string>& losses() const { return losses_; }
  [[nodiscard]] bool is_lost(const Attempt& attempt) const { return lost_.contains(attempt.number); }
  [[nodiscard]] std::vector<const Solution*> wanted(Share share = {}) const;

  /// Judges these, keeping each judgement as it is made, and says so on stderr. Then it gives every solution
  /// that has a judgement its outcome.
  void judge(std::span<const Solution* const> pending);
  /// The same for all that the share still lacks.
  void judge(Share share = {});

  /// The team's attempts at the problem, but for those that came too late or after `until`, oldest first.
  [[nodiscard]] std::vector<const Solution*> attempts_of(const std::string& team,
                                                         const ContestProblem& problem) const;
  /// The one of those that counts, or null.
  [[nodiscard]] const Solution* counted(const std::string& team, const ContestProblem& problem) const;

  /// Times the entries together, unless the ledger already has this race for this purpose.
  Run race(const std::string& purpose, const ContestProblem& problem, std::span<const Task> tasks,
           std::span<const Source> entries);
  [[nodiscard]] Source source_of(const Attempt& attempt, const ContestProblem& problem,
                                 const std::string& name) const;

  const Contest& contest;
  Ledger& ledger;
  Referee& referee;
  Moment until = Moment::max();

 private:
  [[nodiscard]] Placement place(const Attempt& attempt);
  [[nodiscard]] std::vector<const ContestProblem*> problems_of_lost(const Attempt& attempt) const;
  void enter(const Attempt& attempt);
  void choose_wanted();
  [[nodiscard]] std::string key_of(const ContestProblem& problem, std::string_view subject) const;

  std::vector<Solution> solutions_;
  std::set<int> lost_;
  std::vector<std::string> losses_;
  std::map<std::pair<std::string, const ContestProblem*>, std::vector<std::size_t>> in_time_;
};

}  // namespace podium::contest
