#include "bench/judge/entries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <sstream>

#include "bench/progress.hpp"
#include "harness/base/error.hpp"
#include "harness/base/unicode.hpp"
#include "harness/core/registry.hpp"
#include "harness/judge/examination.hpp"
#include "harness/judge/toolchain.hpp"
#include "harness/report/text.hpp"
#include "harness/worker/sandbox.hpp"

namespace podium {
namespace {

constexpr double largest_sanitized_case_flops = 2e7;

/// Set off from Podium's own words, so that it cannot pose as a verdict.
std::string set_off(const std::string& text) {
  constexpr int most_lines = 40;
  std::string result;
  std::istringstream lines(text);
  int count = 0;
  for (std::string line; count <= most_lines && std::getline(lines, line); ++count) {
    result += fmt::format("  | {}\n", count < most_lines ? line : "...");
  }
  return result;
}

void print_build(const Submission& submission) {
  const std::string name = submission.entry_name();
  if (!submission.compiler_output.empty())
    fmt::print(stderr, "{}: the compiler said\n{}", name, set_off(submission.compiler_output));
  if (submission.status.verdict == Verdict::compile_error && submission.sandboxed &&
      submission.compiler_output.find("No such file") != std::string::npos) {
    fmt::print(stderr,
               "{}: in its sandbox the compiler sees only the headers that the file names in quotes, in or "
               "below its folder; "
               "-I shows it a whole folder, as in -I .\n",
               name);
  }
  for (const KernelResources& kernel : submission.kernels) {
    fmt::print("{}: kernel {} has {} registers, {} bytes of static shared memory and {} bytes of spills\n",
               name, kernel.name, kernel.registers, kernel.shared_bytes, kernel.spilled_bytes);
  }
}

void print_output(const Variant& variant, const std::string& output) {
  if (!output.empty()) fmt::print(stderr, "{} printed\n{}", variant.name, set_off(output));
}

bool exports(const Submission& submission, const std::string& problem, DType dtype) {
  const auto types = submission.exports.find(problem);
  return types != submission.exports.end() && std::ranges::count(types->second, dtype) > 0;
}

std::string exported_names(const Submission& submission) {
  std::vector<std::string> names;
  for (const auto& [problem, types] : submission.exports) {
    for (const DType dtype : types) names.push_back(symbol_of(problem, dtype));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

bool has_submission(const Job& job) {
  return std::ranges::any_of(job.entrants,
                             [](const Entrant& entrant) { return entrant.variant->submission != nullptr; });
}

std::filesystem::path find_sanitizer() {
  const std::filesystem::path beside_nvcc =
      compiler_for(Language::cuda).installed.parent_path() / "compute-sanitizer";
  for (const std::string& name : {beside_nvcc.string(), std::string("compute-sanitizer")}) {
    if (std::filesystem::path found = find_program(name); !found.empty()) return found;
  }
  throw MachineError("--sanitize: compute-sanitizer was not found; it comes with the CUDA toolkit");
}

/// Names the fastest submission and those that tie with it, if several were timed.
std::string name_winner(std::span<const Record> records) {
  std::vector<const Record*> timed;
  for (const Record& record : records) {
    if (!record.source.empty() && record.median_s) timed.push_back(&record);
  }
  if (timed.size() < 2) return "";
  std::ranges::stable_sort(timed, {}, &Record::median_s);
  std::vector<std::string> tied;
  for (const Record* other : std::span(timed).subspan(1)) {
    if (!surely_faster(estimate_median(timed[0]->samples_s), estimate_median(other->samples_s)))
      tied.push_back(entry_name(*other));
  }
  return fmt::format("Winner: {} at {}{}{}\n", entry_name(*timed[0]), format_seconds(*timed[0]->median_s),
                     tied.empty() ? "" : ", but too close to tell from ", fmt::join(tied, ", "));
}

}  // namespace

Entries::Entries(Session& session, const SubmissionOptions& options, const std::vector<Source>& sources)
    : session_(session), options_(options) {
  if (sources.empty()) return;
  {
    Progress progress(1);
    progress.begin_step("compiling " + counted(sources.size(), "submission"));
    submissions_ = compile(sources, options.rules(), session.rig().usable_arch());
  }
  if (!options.no_sandbox && !sandbox_obstacle().empty()) {
    fmt::print(stderr, "Submissions run with your rights and without a sandbox: {}.\n", sandbox_obstacle());
  }
  for (const Pointer& submission : submissions_) {
    print_build(*submission);
    if (options.sanitize && !submission->on_gpu)
      fmt::print(stderr, "{}: --sanitize applies only to GPU code.\n", submission->entry_name());
  }
  std::fflush(stdout);
}

std::vector<std::string> Entries::types_exported(const std::string& problem) const {
  std::vector<std::string> types;
  for (const DType dtype : find_problem(problem).info.types) {
    if (std::ranges::any_of(submissions_, [&](const Pointer& s) { return exports(*s, problem, dtype); }))
      types.emplace_back(name_of(dtype));
  }
  return types;
}

void Entries::enter(std::vector<Job>& jobs, bool follow_orders) {
  const std::vector<Job> planned = jobs;
  std::set<std::size_t> deserted;
  for (const Pointer& submission : submissions_) {
    bool entered = false;
    for (std::size_t number = 0; number < planned.size(); ++number) {
      Job wanted = planned[number];
      if (!exports(*submission, wanted.task.problem, wanted.task.dtype)) continue;
      entered = true;
      const std::string op = matching_op(find_problem(wanted.task.problem), submission->declarations);
      if (op == wanted.task.op) {
        join(jobs[number], submission);
      } else if (!follow_orders || wanted.task.op != "nn") {
        join(jobs[number], submission,
             {Verdict::unsupported, fmt::format("its storage orders are those of --op {}", op)});
      } else {
        wanted.task.op = op;
        const auto same = [&](const Job& job) {
          return job.task == wanted.task && job.modes == wanted.modes;
        };
        const auto found = std::ranges::find_if(jobs, same);
        join(found != jobs.end() ? *found : jobs.emplace_back(wanted), submission);
        deserted.insert(number);
      }
    }
    if (entered) continue;
    if (submission->status.verdict == Verdict::passed) {
      throw UsageError(fmt::format("{} exports {}, which this run does not include",
                                   printable(submission->source.string()), exported_names(*submission)));
    }
    join(jobs.front(), submission);
  }
  for (auto number = deserted.rbegin(); number != deserted.rend(); ++number) {
    if (!has_submission(jobs[*number])) jobs[*number].entrants.clear();
  }
  std::erase_if(jobs, [](const Job& job) { return job.entrants.empty(); });
}

void Entries::join(Job& job, const Pointer& submission, const Finding& finding) {
  const std::string& problem = job.task.problem;
  const Variant& variant =
      variants_.try_emplace({submission.get(), problem}, variant_of(submission, problem)).first->second;
  for (const Entrant& rival : job.entrants) {
    if (rival.variant == &variant) return;
    if (rival.variant->submission || rival.name != submission->name) continue;
    throw UsageError(
        fmt::format("{} has a built-in variant named '{}'; give your file another name with NAME={}", problem,
                    rival.name, printable(submission->source.string())));
  }
  job.entrants.push_back({&variant, variant.name, std::numeric_limits<double>::infinity(),
                          submission->status.verdict == Verdict::passed ? finding : Finding{}});
}

int Entries::measure(std::vector<Job>& jobs, std::span<const FileMatrix> files, bool for_them_alone) {
  session_.prepare(jobs);
  examine_all(jobs);
  for (Job& job : jobs) {
    const auto can_be_timed = [&](const Entrant& entrant) {
      const auto& submission = entrant.variant->submission;
      return submission && entrant.finding.verdict == Verdict::passed &&
             Handover(find_problem(job.task.problem), submission->declarations, job.task).obstacle().empty();
    };
    if (!for_them_alone || std::ranges::any_of(job.entrants, can_be_timed)) continue;
    std::erase_if(job.entrants, [](const Entrant& entrant) { return !entrant.variant->submission; });
  }
  return session_.measure(jobs, files, [this](const Job& job, std::span<const Record> records) {
    return comment_on(job, records);
  });
}

void Entries::examine_all(std::vector<Job>& jobs) {
  std::map<std::pair<std::string, DType>, std::vector<Entrant*>> by_type;
  for (Job& job : jobs) {
    for (Entrant& entrant : job.entrants) {
      const bool waits = entrant.variant->submission && entrant.finding.verdict == Verdict::passed;
      if (waits) by_type[{job.task.problem, job.task.dtype}].push_back(&entrant);
    }
  }
  for (const auto& [type, entrants] : by_type) {
    std::vector<const Variant*> variants;
    for (const Entrant* entrant : entrants) {
      if (std::ranges::count(variants, entrant->variant) == 0) variants.push_back(entrant->variant);
    }
    const std::vector<Finding> findings = examine_type(variants, type.second);
    for (Entrant* entrant : entrants)
      entrant->finding = findings.at(std::ranges::find(variants, entrant->variant) - variants.begin());
  }
  if (!by_type.empty()) fmt::print("\n");
}

std::vector<Finding> Entries::examine_type(const std::vector<const Variant*>& variants, DType dtype) {
  Rig& rig = session_.rig();
  std::optional<Progress> progress;
  ExaminationRules rules{.seed = session_.seed()};
  rules.max_flops = options_.max_flops.value_or(rules.max_flops);
  rules.on_case = [&](std::size_t number, std::size_t count, const std::string& label) {
    if (number == 0 || !progress) progress.emplace(count);
    progress->begin_step(label);
  };
  std::vector<Examination> results = examine(rig, variants, dtype, rules);

  std::vector<Finding> findings;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const Variant& variant = *variants[i];
    Examination& result = results[i];
    const bool sanitized = options_.sanitize && variant.on_gpu() &&
                           rig.admit(variant, dtype).verdict == Verdict::passed &&
                           result.finding.verdict != Verdict::timeout;
    if (sanitized) {
      auto watched = std::make_shared<Submission>(*variant.submission);
      watched->sanitizer = find_sanitizer();
      const Variant under_watch = variant_of(watched, variant.problem);
      ExaminationRules small = rules;
      small.max_flops = std::min(rules.max_flops, largest_sanitized_case_flops);
      Examination found = examine(rig, std::array{&under_watch}, dtype, small).front();
      rig.keep_only({});
      if (found.finding.verdict == Verdict::memory_error ||
          (result.finding.verdict == Verdict::passed && is_failure(found.finding.verdict))) {
        result = std::move(found);
      }
    }
    progress.reset();
    print_output(variant, result.output);
    if (result.finding.verdict == Verdict::passed) {
      fmt::print("{}: {} is right on {}{}{}\n", variant.name, symbol_of(variant.problem, dtype),
                 counted(result.passed, "awkward case"),
                 sanitized ? ", and compute-sanitizer finds nothing" : "",
                 result.unsupported > 0
                     ? fmt::format("; {} are unsupported, outside its declared domain", result.unsupported)
                     : "");
    }
    advice_[{&variant, dtype}] = result.advice;
    findings.push_back(result.finding);
  }
  std::fflush(stdout);
  return findings;
}

std::string Entries::comment_on(const Job& job, std::span<const Record> records) {
  std::string text;
  bool any_ran_and_failed = false;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Variant& variant = *job.entrants[i].variant;
    if (!variant.submission || variant.submission->status.verdict != Verdict::passed ||
        !is_failure(records[i].verdict))
      continue;
    any_ran_and_failed = true;
    std::vector<std::string> advice = std::exchange(advice_[{&variant, job.task.dtype}], {});
    if (job.entrants[i].finding.verdict == Verdict::passed) {
      print_output(variant, session_.rig().output_of(variant));
      advice = explain_timed_failure(session_.rig(), variant, job.task,
                                     {records[i].verdict, records[i].reason}, session_.seed());
    }
    for (const std::string& line : advice) text += fmt::format("  {}: {}\n", variant.name, line);
  }
  if (any_ran_and_failed) text += fmt::format("To reproduce: {}\n", printable(session_.command()));
  return text + name_winner(records);
}

}  // namespace podium
