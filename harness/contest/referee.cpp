#include "harness/contest/referee.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <random>
#include <set>

#include "harness/base/atomic_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/base/temporary_folder.hpp"
#include "harness/judge/examination.hpp"
#include "harness/measure/comparison.hpp"
#include "harness/report/text.hpp"
#include "harness/results/standings.hpp"

namespace podium::contest {
namespace {

constexpr double never_too_slow = std::numeric_limits<double>::infinity();
constexpr int draws_of_heats = 3;

/// A stalled machine looks like a slow entry, and the system's killer of processes like a crash.
bool may_be_the_machine(const Record& record) {
  const auto ended_by = [&](std::string_view signal) {
    return record.reason.find(signal) != std::string::npos;
  };
  return record.verdict == Verdict::timeout || ended_by("(signal 9)") || ended_by("(signal 15)");
}

/// The same for a build. A compiler reports the death of one of its own processes as an error.
bool may_be_the_machine(const Submission& entry) {
  const auto says = [&](std::string_view word) {
    return entry.compiler_output.find(word) != std::string::npos;
  };
  return entry.status.verdict == Verdict::timeout ||
         (entry.status.verdict == Verdict::compile_error && (says("Killed") || says("signal")));
}

/// Such a failure counts only if it happens to the same entry again.
template <class Work>
Run confirmed(const Work& work) {
  for (std::set<std::string> suspected;;) {
    Run run = work();
    const std::size_t before = suspected.size();
    for (const Record& record : run.records) {
      if (may_be_the_machine(record)) suspected.insert(record.variant);
    }
    if (suspected.size() == before) return run;
  }
}

void append_lines(std::string& reason, const std::vector<std::string>& lines) {
  for (const std::string& line : lines) {
    if (!line.empty()) reason += "\n" + line;
  }
}

/// A team knows its files by their own names. And without a sandbox, the compiler would quote the hidden
/// sizes to a file that includes the rules.
void mend_for_team(std::string& reason, const std::filesystem::path& source) {
  const std::string folder =
      std::filesystem::weakly_canonical(std::filesystem::absolute(source).parent_path()) / "";
  for (std::size_t at = 0; folder != "/" && (at = reason.find(folder, at)) != std::string::npos;)
    reason.erase(at, folder.size());
  constexpr std::string_view option = "--time-limit";
  if (const std::size_t at = reason.find(option); at != std::string::npos)
    reason.replace(at, option.size(), "limits.call_s");
  if (reason.find("contest.json") != std::string::npos)
    reason = "the compiler's output names contest.json, and is withheld";
}

Mode mode_of(const ContestProblem& problem) {
  return problem.problem->info.host_to_host ? Mode::host : Mode::cold;
}

void pool(Record& record, const Record& later) {
  if (later.verdict != Verdict::passed) {
    record = later;
    return;
  }
  record.samples_s.insert(record.samples_s.end(), later.samples_s.begin(), later.samples_s.end());
  record.throttled_samples += later.throttled_samples;
  std::erase_if(record.warnings,
                [](const std::string& warning) { return warning.starts_with("in its heat"); });
  record.heat.reset();
  record.anchor_s.reset();
}

void require_passed_baseline(const Record& baseline) {
  if (baseline.verdict == Verdict::passed) return;
  const std::string what = fmt::format("the baseline {} at {} {} {}", baseline.variant, baseline.problem,
                                       baseline.dtype, baseline.shape);
  if (baseline.verdict == Verdict::timeout)
    throw UsageError(what +
                     " ran out of time: raise limits.call_s, or choose a faster baseline or a smaller size");
  throw MachineError(fmt::format("{} ended in {}: {}", what, name_of(baseline.verdict), baseline.reason));
}

}  // namespace

Referee::Referee(const Contest& contest, Rig& rig, Run stamp)
    : contest_(contest), rig_(rig), stamp_(std::move(stamp)) {
  const Machine& machine = stamp_.machine;
  environment_ = machine.libraries;
  environment_["gpu"] =
      machine.gpu.empty() ? "none"
                          : fmt::format("{}, {} multiprocessors, sm_{}", machine.gpu, machine.multiprocessors,
                                        machine.max_arch > 0 ? machine.max_arch : machine.gpu_arch);
  environment_["cpu"] = machine.cpu;
  environment_["threads"] = fmt::to_string(machine.cpu_threads);
  environment_["toolchain"] = describe_toolchain();
  environment_["podium"] = fmt::format("{} ({})", stamp_.build.version, stamp_.build.commit);

  for (const ContestProblem& problem : contest.problems) {
    if (const std::string obstacle = rig.obstacle(*problem.baseline); !obstacle.empty())
      throw MachineError(fmt::format("problem {} has the baseline {}: {}", problem.letter,
                                     problem.baseline->name, obstacle));
    for (const auto* tasks : {&problem.public_tasks, &problem.hidden_tasks}) {
      for (const Task& task : *tasks) require_memory(rig, task, {{.variant = problem.baseline}});
    }
  }
}

std::string Referee::machine() const {
  const Machine& machine = stamp_.machine;
  const std::string host = fmt::format("{} ({})", machine.cpu, counted(machine.cpu_threads, "thread"));
  return machine.gpu.empty() ? host : fmt::format("{} with {}", machine.gpu, host);
}

std::string Referee::obstacle(const std::filesystem::path& file) const {
  return file.extension() == ".cu" ? rig_.card().absence : "";
}

std::vector<Compiled> Referee::compile(std::span<const Source> sources) const {
  std::vector<Compiled> compiled = podium::compile(sources, contest_.build_rules, rig_.card().arch);
  for (std::size_t i = 0; i < compiled.size(); ++i) {
    if (may_be_the_machine(*compiled[i]))
      compiled[i] = podium::compile(sources.subspan(i, 1), contest_.build_rules, rig_.card().arch).front();
  }
  std::set<std::string> doubted;
  for (const Compiled& entry : compiled) {
    const Verdict verdict = entry->status.verdict;
    if (verdict == Verdict::compile_error || verdict == Verdict::timeout)
      doubted.insert(entry->source.extension());
  }
  for (const std::string& extension : doubted) require_compiler(extension);
  return compiled;
}

void Referee::require_compiler(const std::string& extension) const {
  const TemporaryFolder folder;
  const Source trivial{.name = "trivial", .path = folder.path() / ("trivial" + extension)};
  write_atomically(trivial.path, fmt::format("{0}void {1}(void);\n{0}void {1}(void) {{}}\n",
                                             extension == ".c" ? "" : R"(extern "C" )",
                                             contest_.problems.front().functions().front()));
  BuildRules rules = contest_.build_rules;
  rules.cache = folder.path() / "cache";
  const Compiled built = podium::compile({&trivial, 1}, rules, rig_.card().arch).front();
  if (!is_failure(built->status.verdict)) return;
  const std::string what =
      fmt::format("even a trivial {} file {}\n{}", extension, built->status.reason, built->compiler_output);
  if (built->status.verdict == Verdict::timeout)
    throw UsageError("limits.compile_s is too low for this machine: " + what);
  if ((extension == ".cu" ? rules.cuda_flags : rules.host_flags).empty()) throw MachineError(what);
  throw UsageError("with the flags in contest.json, " + what);
}

Run Referee::begin_run() {
  constexpr std::uint64_t exact_in_json = std::uint64_t{1} << 53U;
  Run run = stamp_;
  run.started = moment_text(now());
  run.seed = derive_seed(stamp_.seed, fmt::format("run {}", ++runs_)) % exact_in_json;
  return run;
}

Run Referee::judge(const ContestProblem& problem, const Compiled& entry) {
  Run run = confirmed([&] { return judge_once(problem, entry); });
  std::string& reason = run.records.back().reason;
  mend_for_team(reason, entry->source);
  if (!contest_.rules.allow_declarations && reason.find("'// podium:") != std::string::npos)
    reason += "\nThis contest allows no such declarations.";
  return run;
}

Run Referee::judge_once(const ContestProblem& problem, const Compiled& entry) {
  Run run = begin_run();
  const Variant variant = variant_of(entry, problem.problem->info.name);
  const Variant* const examined = &variant;
  for (const DType dtype : problem.types) {
    const Examination examination =
        examine(rig_, {&examined, 1}, dtype, {.seed = derive_seed(run.seed, "checks")}).front();
    if (examination.finding.verdict == Verdict::passed) continue;
    const Task& task = *std::ranges::find(problem.public_tasks, dtype, &Task::dtype);
    Record& record =
        run.records.emplace_back(untimed_record(problem, task, variant.name, examination.finding));
    describe_submission(*entry, record);
    append_lines(record.reason, entry->status.verdict == Verdict::passed
                                    ? examination.advice
                                    : std::vector{entry->compiler_output});
    return run;
  }
  for (const Task& task : problem.public_tasks) {
    const std::uint64_t seed = derive_seed(run.seed, fmt::to_string(run.records.size()));
    for (Record& record : time(problem, task, {&variant, 1}, seed)) run.records.push_back(std::move(record));
    Record& record = run.records.back();
    if (record.verdict == Verdict::passed) continue;
    const Finding finding{record.verdict, record.reason};
    record.reason = fmt::format("at {} {}: {}", record.dtype, record.shape, record.reason);
    append_lines(record.reason, explain_timed_failure(rig_, variant, task, finding, seed));
    break;
  }
  return run;
}

Run Referee::race(const ContestProblem& problem, std::span<const Task> tasks,
                  std::span<const Compiled> entries) {
  std::vector<Variant> variants;
  variants.reserve(entries.size());
  for (const Compiled& entry : entries) variants.push_back(variant_of(entry, problem.problem->info.name));
  return confirmed([&] {
    Run run = begin_run();
    for (const Task& task : tasks) {
      const std::uint64_t seed = derive_seed(run.seed, fmt::to_string(run.records.size()));
      for (Record& record : time(problem, task, variants, seed)) run.records.push_back(std::move(record));
    }
    return run;
  });
}

std::vector<Record> Referee::time(const ContestProblem& problem, const Task& task,
                                  std::span<const Variant> variants, std::uint64_t seed) {
  std::vector<Entrant> entrants = {{problem.baseline, problem.baseline->name, never_too_slow}};
  for (const Variant& variant : variants)
    entrants.push_back({&variant, variant.name, never_too_slow, variant.submission->status});
  const EntryLimits& limits = contest_.rules.limits;
  const SamplingRules rules{.budget_s = limits.sampling_s * static_cast<double>(entrants.size()) / 2,
                            .gpu_memory_bytes = static_cast<std::uint64_t>(limits.heat_mib) << 20U};
  const auto measure = [&](std::uint64_t pass_seed) {
    std::vector<Record> records =
        Comparison(rig_, task, entrants, {}, pass_seed).measure(mode_of(problem), rules);
    require_passed_baseline(records.front());
    return records;
  };

  // Entries in different heats do not meet the same conditions. So the heats are drawn again and the samples
  // pooled, which puts the machine's drift into the intervals.
  std::vector<Record> records = measure(seed);
  const bool in_heats = std::ranges::any_of(records, [](const Record& record) { return record.heat > 1; });
  for (int draw = 1; in_heats && draw < draws_of_heats; ++draw) {
    std::erase_if(entrants, [&](const Entrant& entrant) {
      return std::ranges::find(records, entrant.name, &Record::variant)->verdict != Verdict::passed;
    });
    const std::uint64_t draw_seed = derive_seed(seed, fmt::format("draw {}", draw));
    std::shuffle(entrants.begin() + 1, entrants.end(), std::mt19937_64(derive_seed(draw_seed, "order")));
    for (const Record& later : measure(draw_seed))
      pool(*std::ranges::find(records, later.variant, &Record::variant), later);
  }
  rank_records(records, problem.baseline->name);
  return records;
}

Record untimed_record(const ContestProblem& problem, const Task& task, const std::string& name,
                      const Finding& finding) {
  return {.problem = task.problem,
          .dtype = std::string(name_of(task.dtype)),
          .shape = problem.problem->shape_name(task.shape),
          .op = task.op,
          .mode = std::string(name_of(mode_of(problem))),
          .variant = name,
          .verdict = finding.verdict,
          .reason = finding.reason};
}

bool is_conclusive(const Run& run) {
  return std::ranges::count(run.records, Verdict::skipped, &Record::verdict) == 0;
}

}  // namespace podium::contest
