// Compiles, examines and times entries under a contest's rules. It keeps nothing.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/contest/contest.hpp"
#include "harness/judge/evaluate.hpp"

namespace podium::contest {

using Compiled = std::shared_ptr<const Submission>;

/// All about the machine that a verdict or a time depends on: hardware, driver, libraries and compilers.
using Environment = std::map<std::string, std::string>;

/// The organiser's options, with the rules' limit on a call.
TestbedOptions testbed_for(const Contest& contest, TestbedOptions options);

/// Its methods throw MachineError where the machine is at fault, the baseline's failure included.
class Referee {
 public:
  /// `stamp` gives each result its machine, build and warnings. Its seed is the secret behind all inputs.
  Referee(const Contest& contest, Testbed& testbed, Run stamp);

  [[nodiscard]] const Run& stamp() const { return stamp_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  /// The hardware, for which records are kept.
  [[nodiscard]] std::string machine() const;
  /// Why this machine cannot run the file; empty if it can.
  [[nodiscard]] std::string obstacle(const std::filesystem::path& file) const;

  [[nodiscard]] std::vector<Compiled> compile(std::span<const Source> sources) const;

  /// Runs the awkward cases, then times the entry beside the baseline at each public size. It stops at the
  /// first failure, whose reason goes on with the compiler's errors or with advice.
  Run judge(const ContestProblem& problem, const Compiled& entry);

  /// Times the baseline and the entries on each task, interleaved.
  Run race(const ContestProblem& problem, std::span<const Task> tasks, std::span<const Compiled> entries);

 private:
  /// Throws if the compiler or the flags are to blame for a file that did not compile.
  void require_compiler(const std::string& extension) const;
  /// Throws UsageError if it does not compile. The rules on libraries and declarations are not for it.
  [[nodiscard]] Variant compile_staff_solution(const ContestProblem& problem) const;
  [[nodiscard]] const Variant& baseline_of(const ContestProblem& problem) const;
  Run begin_run();
  /// Each case's records begin with the baseline's. A failure that may be the machine's counts only if it
  /// happens to the same entry again.
  Run evaluate(const ContestProblem& problem, std::span<const Task> tasks, std::span<const Compiled> entries,
               EvaluationOptions options);

  const Contest& contest_;
  Testbed& testbed_;
  Run stamp_;
  Environment environment_;
  std::map<const ContestProblem*, Variant> staff_solutions_;
  std::uint64_t runs_ = 0;
};

/// The record of an entry that did not get as far as being timed.
Record untimed_record(const ContestProblem& problem, const Task& task, const std::string& name,
                      const Finding& finding);

/// Whether every record has a verdict. A skip is the machine's doing, and so is never kept.
bool is_conclusive(const Run& run);

}  // namespace podium::contest
