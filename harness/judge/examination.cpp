#include "harness/judge/examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/base/sha256.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/core/registry.hpp"
#include "harness/judge/advice.hpp"
#include "harness/measure/heats.hpp"

namespace podium {
namespace {

/// The problem's cases as submissions get them, smallest first.
std::vector<Task> offered_cases(const Problem& problem, DType dtype, double max_flops) {
  std::vector<Task> cases;
  for (const Task& original : problem.check_cases(dtype)) {
    const std::optional<Task> task = expressible(problem, original);
    if (task && problem.work(*task).flops <= max_flops && std::ranges::count(cases, *task) == 0)
      cases.push_back(*task);
  }
  return cases;
}

void sort_by_size(const Problem& problem, std::vector<Task>& cases) {
  std::ranges::stable_sort(
      cases, {}, [&](const Task& task) { return problem.work(task).flops + problem.work(task).bytes; });
}

/// A case's inputs follow from its description, so that other cases and rivals have no bearing on them.
void stage(Rig& rig, const Task& task, std::uint64_t seed) {
  rig.load(task);
  rig.stage(derive_seed(
      seed, fmt::format("{} {}", name_of(task.dtype), describe(find_problem(task.problem), task))));
}

bool is_plain(const Task& task) { return task.padding == 0 && task.misalignment == 0; }

/// Whether an error is too large to be a loss of accuracy.
bool is_gross(const Finding& finding) {
  constexpr double largest_near_miss = 1e3;
  return !(finding.error.value_or(NAN) <= largest_near_miss * finding.bound.value_or(0));
}

Finding naming_the_case(Finding finding, const Task& task) {
  finding.reason = fmt::format("on {}: {}", describe(find_problem(task.problem), task), finding.reason);
  return finding;
}

/// Finds the cause of a failure by running the submission again, each time with one thing changed.
class Diagnosis {
 public:
  Diagnosis(Rig& rig, const Variant& variant, const Task& task, std::uint64_t seed)
      : rig_(rig), variant_(variant), problem_(find_problem(task.problem)), task_(task), seed_(seed) {}

  /// `cases` are others that it could be given. The first small case says little about where errors lie.
  /// `shown` is replaced if ordinary numbers show a fault that was first seen on a special pattern.
  std::vector<std::string> run(const std::vector<Task>& cases, Finding& shown) {
    rig_.restart(variant_);
    Finding finding = attempt(variant_, task_);
    if (finding.verdict == Verdict::passed) {
      return {
          "Likely cause: state kept from an earlier shape or call, or a race. It passes this case in a fresh "
          "process."};
    }
    std::vector<std::string> advice;
    std::string unwritten;
    if (finding.verdict == Verdict::wrong_answer) {
      unwritten = describe_unwritten(rig_.results());
      std::string place = locate(task_);
      const auto roomy = std::ranges::find_if(cases, [&](const Task& task) { return is_roomy(task); });
      if (!is_roomy(task_) && roomy != cases.end()) {
        if (Finding larger = attempt(variant_, *roomy); larger.verdict == Verdict::wrong_answer) {
          finding = std::move(larger);
          fails_on_tight_rows_ = true;
          place = locate(*roomy);
          if (task_.pattern != roomy->pattern && is_gross(finding)) {
            task_ = *roomy;
            shown = naming_the_case(finding, task_);
            unwritten = describe_unwritten(rig_.results());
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
      const Finding other = attempt(variant_, task);
      if (other.verdict == Verdict::wrong_answer && is_gross(other))
        return fmt::format("It is far off on {}, which suggests that {}.", describe(problem_, task),
                           hints.at(task.pattern));
    }
    return "";
  }

  Finding attempt(const Variant& variant, const Task& task) {
    stage(rig_, task, seed_);
    Route route;
    return rig_.run_and_verify({&variant}, route);
  }

  bool passes(const Variant& variant, const Task& task) {
    return attempt(variant, task).verdict == Verdict::passed;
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
    const std::optional<WrongElements> found = rig_.locate_errors();
    if (!found) return "";
    const PlacedOperand& operand = rig_.results()[found->operand];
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

  Rig& rig_;
  const Variant& variant_;
  const Problem& problem_;
  Task task_;
  std::uint64_t seed_;
  bool fails_on_tight_rows_ = false;
};

struct Candidate {
  const Variant* variant = nullptr;
  Examination* result = nullptr;
  std::vector<Task> cases;
  std::optional<Task> failed_on;
  double spent_s = 0;
};

Candidate enrol(const Problem& problem, const Variant& variant, Examination& result,
                const std::vector<Task>& offered) {
  Candidate candidate{&variant, &result};
  for (Task task : offered) {
    if (!variant.on_gpu() && problem.work(task).flops > largest_cpu_case_flops) continue;
    // A sanitizer sees a read past an operand only if the allocation ends there.
    if (!variant.submission->sanitizer.empty()) task.guard_bytes = 0;
    const std::optional<Task> inside = inside_domain(problem, variant.submission->declarations, task);
    if (inside != task) ++result.unsupported;
    constexpr double most_growth = 4;
    const double limit = most_growth * std::max(problem.work(task).flops, largest_cpu_case_flops);
    if (inside && problem.work(*inside).flops <= limit && std::ranges::count(candidate.cases, *inside) == 0) {
      candidate.cases.push_back(*inside);
    }
  }
  sort_by_size(problem, candidate.cases);
  return candidate;
}

void examine_heat(Rig& rig, const Problem& problem, std::span<Candidate> heat,
                  const ExaminationRules& rules) {
  std::vector<Task> cases;
  for (const Candidate& candidate : heat) {
    std::ranges::copy_if(candidate.cases, std::back_inserter(cases),
                         [&](const Task& task) { return std::ranges::count(cases, task) == 0; });
  }
  sort_by_size(problem, cases);
  const double total_limit_s = 6 * std::max(rig.time_limit_s(), 10.0);
  for (std::size_t number = 0; number < cases.size(); ++number) {
    const Task& task = cases[number];
    bool staged = false;
    for (Candidate& candidate : heat) {
      if (candidate.failed_on || std::ranges::count(candidate.cases, task) == 0) continue;
      if (!std::exchange(staged, true)) {
        if (rules.on_case) rules.on_case(number, cases.size(), describe(problem, task));
        stage(rig, task, rules.seed);
      }
      Route route;
      const Stopwatch clock;
      Finding finding = rig.run_and_verify({candidate.variant}, route);
      candidate.spent_s += clock.elapsed_s();
      if (finding.verdict == Verdict::passed && candidate.spent_s > total_limit_s) {
        finding = {
            Verdict::timeout,
            fmt::format("the awkward cases took over {:g} s in all (see --time-limit)", total_limit_s)};
      }
      if (finding.verdict == Verdict::passed) {
        ++candidate.result->passed;
        continue;
      }
      candidate.result->finding = naming_the_case(std::move(finding), task);
      candidate.failed_on = task;
    }
  }
  for (const Candidate& candidate : heat) candidate.result->output = rig.output_of(*candidate.variant);
}

/// Another attempt would cost a whole time limit, or say nothing new.
bool is_worth_diagnosing(const Finding& finding) {
  return is_failure(finding.verdict) && finding.verdict != Verdict::timeout &&
         finding.verdict != Verdict::rule_violation && finding.reason.find(" limit ") == std::string::npos;
}

}  // namespace

std::vector<Examination> examine(Rig& rig, std::span<const Variant* const> variants, DType dtype,
                                 const ExaminationRules& rules) {
  std::vector<Examination> results(variants.size());
  std::vector<const Variant*> admitted;
  std::vector<Examination*> admitted_results;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    results[i].finding = rig.admit(*variants[i], dtype);
    if (results[i].finding.verdict != Verdict::passed) continue;
    admitted.push_back(variants[i]);
    admitted_results.push_back(&results[i]);
  }
  if (admitted.empty()) return results;

  const Problem& problem = find_problem(admitted.front()->problem);
  const std::vector<Task> offered = offered_cases(problem, dtype, rules.max_flops);
  std::size_t largest_bytes = 0;
  for (const Task& task : offered)
    largest_bytes = std::max(largest_bytes, Layout(problem.operands(task), task).bytes);

  for (const std::vector<std::size_t>& positions :
       plan_heats(rig, admitted, largest_bytes, rules.gpu_memory_bytes)) {
    std::vector<Candidate> heat;
    std::vector<const Variant*> members;
    for (const std::size_t i : positions) {
      heat.push_back(enrol(problem, *admitted[i], *admitted_results[i], offered));
      members.push_back(admitted[i]);
    }
    rig.keep_only(members);
    examine_heat(rig, problem, heat, rules);
    for (const Candidate& candidate : heat) {
      if (!is_worth_diagnosing(candidate.result->finding) ||
          !candidate.variant->submission->sanitizer.empty())
        continue;
      candidate.result->advice = Diagnosis(rig, *candidate.variant, *candidate.failed_on, rules.seed)
                                     .run(candidate.cases, candidate.result->finding);
      std::erase(members, candidate.variant);
      rig.keep_only(members);
    }
  }
  return results;
}

std::vector<std::string> explain_timed_failure(Rig& rig, const Variant& variant, const Task& task,
                                               const Finding& finding, std::uint64_t seed) {
  if (!is_worth_diagnosing(finding) || task.pattern == file_pattern) return {};
  // It may be a gate that it failed.
  const Problem& problem = find_problem(task.problem);
  Task failed = task;
  for (const std::string& gate : problem.info.timed_gates) {
    if (finding.reason.starts_with(fmt::format("on the {} input", gate))) failed.pattern = gate;
  }
  rig.keep_only({});
  Finding shown = finding;
  std::vector<std::string> advice = Diagnosis(rig, variant, failed, seed).run({}, shown);
  rig.keep_only({});
  return advice;
}

}  // namespace podium
