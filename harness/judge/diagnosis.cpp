#include "harness/judge/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/base/sha256.hpp"
#include "harness/core/registry.hpp"
#include "harness/judge/advice.hpp"
#include "harness/measure/staged_task.hpp"

namespace podium {
namespace {

bool is_plain(const Task& task) { return task.padding == 0 && task.misalignment == 0; }

/// Whether an error is too large to be a loss of accuracy.
bool is_gross(const Finding& finding) {
  constexpr double largest_near_miss = 1e3;
  return !(finding.error.value_or(NAN) <= largest_near_miss * finding.bound.value_or(0));
}

/// Finds the cause of a failure by running the submission again, each time with one thing changed.
class Diagnosis {
 public:
  Diagnosis(Testbed& testbed, const Variant& variant, const Task& task, std::uint64_t seed)
      : testbed_(testbed),
        variant_(variant),
        problem_(find_problem(task.problem)),
        task_(task),
        seed_(seed) {}

  /// `cases` are others that it could be given. The first small case says little about where errors lie.
  /// `shown` is replaced if ordinary numbers show a fault that was first seen on a special pattern.
  std::vector<std::string> run(const std::vector<Task>& cases, Finding& shown) {
    testbed_.runner_for(variant_).worker().stop();
    Finding finding = try_on(variant_, task_);
    if (finding.verdict == Verdict::passed) {
      return {
          "Likely cause: state kept from an earlier shape or call, or a race. It passes this case in a fresh "
          "process."};
    }
    std::vector<std::string> advice;
    std::string unwritten;
    if (finding.verdict == Verdict::wrong_answer) {
      unwritten = describe_unwritten(results_);
      std::string place = locate(task_);
      const auto roomy = std::ranges::find_if(cases, [&](const Task& task) { return is_roomy(task); });
      if (!is_roomy(task_) && roomy != cases.end()) {
        if (Finding larger = try_on(variant_, *roomy); larger.verdict == Verdict::wrong_answer) {
          finding = std::move(larger);
          fails_on_tight_rows_ = true;
          place = locate(*roomy);
          if (task_.pattern != roomy->pattern && is_gross(finding)) {
            task_ = *roomy;
            shown = naming_the_case(finding, task_);
            unwritten = describe_unwritten(results_);
          }
        }
      }
      if (!place.empty()) advice.push_back(place);
    }
    if (const std::string cause = find_cause(finding, unwritten); !cause.empty())
      advice.push_back("Likely cause: " + cause + ".");
    if (std::string other = explain_near_miss(finding, cases); !other.empty())
      advice.push_back(std::move(other));
    return advice;
  }

  /// Whether the advice is to declare something.
  bool proposes_declaration = false;

 private:
  /// What ordinary numbers show only by luck, such as a lack of pivoting, is plain on the pattern made for
  /// it.
  std::string explain_near_miss(const Finding& finding, const std::vector<Task>& cases) {
    const auto& hints = problem_.info.entry_point.hints;
    if (finding.verdict != Verdict::wrong_answer || is_gross(finding) || hints.contains(task_.pattern))
      return "";
    std::set<std::string> tried;
    for (const Task& task : cases) {
      if (!is_plain(task) || !hints.contains(task.pattern) || !tried.insert(task.pattern).second) continue;
      const Finding other = try_on(variant_, task);
      if (other.verdict == Verdict::wrong_answer && is_gross(other))
        return fmt::format("It is far off on {}, which suggests that {}.", describe(problem_, task),
                           hints.at(task.pattern));
    }
    return "";
  }

  Finding try_on(const Variant& variant, const Task& task) {
    staged_.emplace(testbed_, task).stage(seed_for(task, seed_));
    const Answer answer = staged_->run_and_verify(variant);
    results_ = answer.results;
    return answer.finding;
  }

  bool passes(const Variant& variant, const Task& task) {
    return try_on(variant, task).verdict == Verdict::passed;
  }

  [[nodiscard]] bool is_roomy(const Task& task) const {
    constexpr Index large_tile = 64;
    return is_plain(task) && task.pattern == problem_.info.timed_pattern &&
           std::ranges::all_of(problem_.operands(task), [](const Operand& operand) {
             return !is_result(operand.role) || (operand.rows > large_tile &&
                                                 (operand.cols > large_tile || operand.role == Role::in_out));
           });
  }

  [[nodiscard]] std::string locate(const Task& task) const {
    const std::optional<WrongElements> found = staged_->verifier().locate_errors(results_);
    if (!found) return "";
    const PlacedOperand& operand = results_[found->operand];
    const std::string region = describe_region(found->wrong, operand.rows, operand.cols);
    if (region.empty()) return "";
    return fmt::format("At {}, {} is wrong {}.", problem_.shape_name(task.shape), operand.name, region);
  }

  std::string find_cause(const Finding& finding, const std::string& unwritten) {
    if (problem_.work(task_).flops == 0 && !multiples_that_it_needs().empty())
      return "it mishandles a size of zero";
    const bool wrong = finding.verdict == Verdict::wrong_answer;
    const bool has_nan = wrong && !std::isfinite(finding.error.value_or(NAN));
    if (const std::string outputs = has_nan ? outputs_that_it_reads() : ""; !outputs.empty()) {
      proposes_declaration = true;
      return fmt::format(
          "it reads {0}, which holds NaN on entry, by adding to it or as 0·NaN from beta·C. It passes if {0} "
          "starts "
          "as zero, which '// podium: reads {0}' asks for",
          outputs);
    }
    // A tiny case can pass by luck, so it says nothing against a larger one that failed.
    if (Task plain = task_; !is_plain(plain) && !fails_on_tight_rows_) {
      plain.padding = plain.misalignment = 0;
      if (passes(variant_, plain)) {
        proposes_declaration = true;
        return task_.padding > 0 ? "it ignores a leading dimension, or needs aligned rows. It passes this "
                                   "case with tight rows; "
                                   "'// podium: tight' and '// podium: align 16' declare such assumptions"
                                 : "it needs aligned operands, which '// podium: align 16' declares";
      }
    }
    const auto& hints = problem_.info.entry_point.hints;
    if (const auto hint = hints.find(task_.pattern); wrong && hint != hints.end()) return hint->second;
    if (std::string precision = wrong ? guess_precision(problem_, task_.dtype, finding) : "";
        !precision.empty())
      return precision;
    if (const std::string multiples = multiples_that_it_needs(); !multiples.empty()) {
      proposes_declaration = true;
      return fmt::format(
          "it handles only whole tiles. It passes with all sizes rounded up; a line such as '// podium: "
          "multiple{}' declares that",
          multiples);
    }
    return unwritten;
  }

  /// Their names, if it passes once they are zeroed.
  std::string outputs_that_it_reads() {
    auto zeroing = std::make_shared<Submission>(*variant_.submission);
    const std::vector<Operand> operands = problem_.operands(task_);
    std::string names;
    for (const Parameter& parameter : problem_.info.entry_point.parameters) {
      if (parameter.is == Parameter::Is::operand &&
          operands.at(parameter.indices.at(0)).role == Role::output &&
          zeroing->declarations.reads.insert(parameter.name).second) {
        names += (names.empty() ? "" : " ") + parameter.name;
      }
    }
    return !names.empty() && passes(variant_of(zeroing, task_.problem), task_) ? names : "";
  }

  std::string multiples_that_it_needs() {
    constexpr Index large_tile = 128;
    Declarations tiled = variant_.submission->declarations;
    std::string words;
    Index tiles = 0;
    for (const Parameter& parameter : problem_.info.entry_point.parameters) {
      if (parameter.is != Parameter::Is::extent) continue;
      words += fmt::format(" {}={}", parameter.name, large_tile);
      // Equal sizes would hide a mix-up of two.
      tiled.multiples[parameter.name] = ++tiles * std::max(large_tile, tiled.multiples[parameter.name]);
    }
    const std::optional<Task> rounded = inside_domain(problem_, tiled, task_);
    const bool is_other = rounded && rounded->shape != task_.shape &&
                          Handover(problem_, variant_.submission->declarations, *rounded).obstacle().empty();
    return is_other && passes(variant_, *rounded) ? words : "";
  }

  Testbed& testbed_;
  const Variant& variant_;
  const Problem& problem_;
  Task task_;
  std::uint64_t seed_;
  std::optional<StagedTask> staged_;
  Operands results_;
  bool fails_on_tight_rows_ = false;
};

}  // namespace

std::uint64_t seed_for(const Task& task, std::uint64_t seed) {
  return derive_seed(seed,
                     fmt::format("{} {}", name_of(task.dtype), describe(find_problem(task.problem), task)));
}

Finding naming_the_case(Finding finding, const Task& task) {
  finding.reason = fmt::format("on {}: {}", describe(find_problem(task.problem), task), finding.reason);
  return finding;
}

std::vector<std::string> diagnose(Testbed& testbed, const Variant& variant, const Task& task,
                                  Finding& finding, const std::vector<Task>& others, std::uint64_t seed) {
  // Another call would cost a whole time limit, or say nothing new.
  if (!is_failure(finding.verdict) || finding.verdict == Verdict::timeout ||
      finding.verdict == Verdict::rule_violation || finding.cause == Cause::resource_limit ||
      task.pattern == file_pattern) {
    return {};
  }
  Diagnosis diagnosis(testbed, variant, task, seed);
  std::vector<std::string> advice = diagnosis.run(others, finding);
  if (diagnosis.proposes_declaration && !variant.submission->may_declare)
    advice.emplace_back("This contest allows no such declarations.");
  return advice;
}

}  // namespace podium
