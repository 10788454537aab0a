// `podium run`: times, verifies and ranks the variants of a suite or a problem.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "bench/build_info.hpp"
#include "bench/gpu_options.hpp"
#include "bench/jobs.hpp"
#include "bench/option_types.hpp"
#include "bench/progress.hpp"
#include "bench/run_folder.hpp"
#include "harness/core/error.hpp"
#include "harness/core/random.hpp"
#include "harness/core/registry.hpp"
#include "harness/measure/card_lock.hpp"
#include "harness/measure/comparison.hpp"
#include "harness/measure/host.hpp"
#include "harness/report/run_reports.hpp"
#include "harness/report/terminal.hpp"
#include "harness/results/results_file.hpp"
#include "harness/results/standings.hpp"
#include "harness/worker/interrupt.hpp"
#include "reference/openblas.hpp"

namespace podium {
namespace {

struct Options {
  std::string suite = "quick";
  Benchmark overrides;
  std::vector<std::string> inputs;
  std::vector<std::string> labels;
  std::string baseline;
  std::string out;
  SamplingRules rules;
  GpuOptions gpu;
};

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("_-+=.,:/", c) != nullptr;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

/// The command that measures the same again. It leaves out --out, so that it does not overwrite this run.
std::string repeat_command(const Options& options, std::uint64_t seed) {
  std::string command = "podium run " + shell_word(options.suite);
  const auto add = [&](std::string_view option, const std::string& value, bool given = true) {
    if (given && !value.empty()) command += fmt::format(" {} {}", option, shell_word(value));
  };
  const auto list = [](const std::vector<std::string>& words) {
    return fmt::to_string(fmt::join(words, ","));
  };
  add("--dtype", list(options.overrides.dtypes));
  add("--size", list(options.overrides.sizes));
  add("--op", list(options.overrides.ops));
  add("--mode", list(options.overrides.modes));
  add("--variants", list(options.overrides.variants));
  if (!options.inputs.empty()) command += " --input";
  for (const std::string& input : options.inputs) command += " " + shell_word(input);
  add("--baseline", options.baseline);
  const RigOptions& rig = options.gpu.rig;
  add("--budget", fmt::to_string(options.rules.budget_s), options.rules.budget_s != SamplingRules().budget_s);
  add("--time-limit", fmt::to_string(rig.time_limit_s), rig.time_limit_s != RigOptions().time_limit_s);
  add("--device", fmt::to_string(rig.device), rig.device != 0);
  add("--max-arch", fmt::to_string(rig.max_arch), rig.max_arch != 0);
  add("--seed", fmt::to_string(seed));
  return command;
}

std::map<std::string, std::string> parse_labels(const std::vector<std::string>& labels) {
  std::map<std::string, std::string> parsed;
  for (const std::string& label : labels) {
    const std::size_t sign = label.find('=');
    if (sign == 0 || sign == std::string::npos)
      throw UsageError(fmt::format("--label '{}' is not KEY=VALUE", label));
    parsed[label.substr(0, sign)] = label.substr(sign + 1);
  }
  return parsed;
}

bool enters(const Job& job, const std::string& name) {
  return std::ranges::count(job.entrants, name, &Entrant::name) > 0;
}

void require_baseline(const std::vector<Job>& jobs, const std::string& baseline) {
  if (baseline.empty() || std::ranges::any_of(jobs, [&](const Job& job) { return enters(job, baseline); }))
    return;
  std::set<std::string> names;
  for (const Job& job : jobs) {
    for (const Entrant& entrant : job.entrants) names.insert(entrant.name);
  }
  throw UsageError(
      fmt::format("--baseline '{}' is not among the variants: {}", baseline, fmt::join(names, ", ")));
}

/// Measures the jobs in turn, printing each table and saving the results as it goes.
void run_jobs(Rig& rig, const std::vector<Job>& jobs, std::span<const FileMatrix> files,
              const Options& options, Run& run, const std::filesystem::path& results) {
  std::size_t steps = 0;
  for (const Job& job : jobs) steps += job.modes.size();
  Progress progress(steps);
  const RandomStream seeds(run.seed, 0);
  for (std::size_t number = 0; number < jobs.size(); ++number) {
    const Job& job = jobs[number];
    std::optional<Comparison> comparison;
    for (const Mode mode : job.modes) {
      progress.begin_step(fmt::format("{} {} {} {}", job.task.problem, name_of(job.task.dtype),
                                      find_problem(job.task.problem).shape_name(job.task.shape),
                                      name_of(mode)));
      if (!comparison) comparison.emplace(rig, job.task, job.entrants, files, seeds.bits(number));
      std::vector<Record> records;
      try {
        records = comparison->measure(mode, options.rules);
      } catch (const NoAnswer& error) {
        if (files.empty()) throw;
        throw NoAnswer(
            fmt::format("{} in {}: {}", files.front().name, name_of(job.task.dtype), error.what()));
      }
      rank_records(records, enters(job, options.baseline) ? options.baseline : "");
      run.records.insert(run.records.end(), records.begin(), records.end());
      write_results(run, results);

      // What the machine cannot run was announced once, at the start.
      std::erase_if(records, [&](const Record& record) {
        return !rig.obstacle(*std::ranges::find(job.entrants, record.variant, &Entrant::name)->variant)
                    .empty();
      });
      if (records.empty()) continue;
      progress.clear();
      std::fputs((terminal_table(records) + "\n").c_str(), stdout);
      std::fflush(stdout);
    }
  }
}

int run_command(const Options& options) {
  const Suite suite = load_suite(options.suite);
  Run run{.started = utc_now("%Y-%m-%dT%H:%M:%SZ"),
          .seed = options.gpu.choose_seed(),
          .complete = false,
          .labels = parse_labels(options.labels),
          .build = this_build()};
  run.command = repeat_command(options, run.seed);
  std::vector<FileMatrix> files;
  files.reserve(options.inputs.size());
  for (const std::string& input : options.inputs)
    files.push_back(read_matrix_file(input, available_memory_bytes() / 4));
  std::vector<Job> jobs = plan_jobs(suite, options.overrides, files);
  require_baseline(jobs, options.baseline);

  catch_interrupts();
  std::signal(SIGPIPE, SIG_IGN);  // A closed pipe loses the tables, but not the run.
  Rig rig(options.gpu.rig);
  options.gpu.require_card(rig);
  if (!rig.has_gpu()) limit_baselines(jobs);
  std::vector<const Variant*> variants;
  for (const Job& job : jobs) {
    for (const Entrant& entrant : job.entrants) variants.push_back(entrant.variant);
    require_memory(rig, job.task, job.entrants);
  }
  announce_skips(rig, variants);

  const std::filesystem::path folder = make_run_folder(options.out);
  const auto announce_wait = [] {
    fmt::print(stderr, "Waiting for another Podium run to finish with the GPU.\n");
  };
  const FileDescriptor lock = rig.has_gpu() ? lock_card(rig.card().uuid, announce_wait) : FileDescriptor();
  run.machine = rig.machine();
  run.machine.libraries["openblas"] = openblas_description();
  if (const std::string warning = openblas_warning(); !warning.empty()) {
    fmt::print(stderr, "Warning: {}\n", warning);
    run.warnings.push_back(warning);
  }

  const auto publish = [&] {
    write_results(run, folder / "results.json");
    write_run_reports(run, folder);
    fmt::print(stderr, "Results and reports are in {}\n", folder.string());
  };
  try {
    run_jobs(rig, jobs, files, options, run, folder / "results.json");
  } catch (...) {
    std::error_code ignored;
    if (!run.records.empty()) {
      publish();
    } else if (options.out.empty()) {
      std::filesystem::remove(folder, ignored);
    }
    throw;
  }
  run.complete = true;
  publish();
  const auto failures = std::ranges::count_if(run.records, is_failure, &Record::verdict);
  if (failures > 0) fmt::print(stderr, "{} of {} rows failed.\n", failures, run.records.size());
  if (std::ranges::count(run.records, Verdict::passed, &Record::verdict) == 0) {
    fmt::print(stderr, "Nothing was measured: {}.\n",
               failures > 0 ? "no variant passed" : "every variant was skipped or unsupported");
  }
  return failures > 0 ? 1 : 0;
}

Action declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("suite", options->suite, "A suite, a suite's file or a problem (default: quick)");
  add_list(app, "--dtype", options->overrides.dtypes, "Element types, as in f32,f64");
  add_list(app, "--size", options->overrides.sizes, "Sizes, as in 1024,4096x512x64 (default: 1024)");
  add_list(app, "--op", options->overrides.ops, "Transposes of A and B: nn, nt, tn, tt (default: nn)");
  add_list(app, "--mode", options->overrides.modes,
           "Timing modes: cold, warm, sustained, host (default: cold)");
  add_list(app, "--variants", options->overrides.variants,
           "Time exactly these, however slow; one may stand twice");
  app.add_option("--input", options->inputs,
                 "Time these matrices, A and optionally B, in place of random ones")
      ->expected(1, 2)
      ->excludes("--size")
      ->type_name("FILE");
  add_word(app, "--baseline", options->baseline, "Speed-ups are over this variant (default: openblas)");
  add_word(app, "--out", options->out, "Folder for the results (default: a new one in podium-results/)")
      ->type_name("DIR");
  app.add_option("--label", options->labels, "Tags the run")->allow_extra_args(false)->type_name("KEY=VALUE");
  add_seconds(app, "--budget", options->rules.budget_s, 0,
              "Seconds of sampling for each table (default: 1.5)");
  options->gpu.declare(app);
  return [options] { return run_command(*options); };
}

const RegisterCommand registration({
    .name = "run",
    .summary = "Time, verify and rank variants",
    .examples = R"(Examples:
  podium run full --out today
  podium run gemm --size 4096,8192x64x8192 --dtype f32,bf16 --variants cublas,best
  podium run gemm --size 2048 --mode cold,host --op nn,nt
  podium run solve --input A.mtx b.mtx)",
    .position = 0,
    .declare = declare,
});

}  // namespace
}  // namespace podium
