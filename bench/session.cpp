#include "bench/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "bench/build_info.hpp"
#include "bench/option_types.hpp"
#include "bench/progress.hpp"
#include "bench/run_folder.hpp"
#include "harness/base/error.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/sha256.hpp"
#include "harness/core/registry.hpp"
#include "harness/measure/card_lock.hpp"
#include "harness/measure/comparison.hpp"
#include "harness/report/run_reports.hpp"
#include "harness/report/terminal.hpp"
#include "harness/results/results_file.hpp"
#include "harness/results/standings.hpp"
#include "reference/openblas.hpp"

namespace podium {
namespace {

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

Run begin_run(const SessionOptions& options, CommandLine command) {
  Run run;
  run.started = utc_now("%Y-%m-%dT%H:%M:%SZ");
  run.seed = options.gpu.choose_seed();
  command.add("--seed", fmt::to_string(run.seed));
  run.command = command.text;
  run.complete = false;
  run.labels = parse_labels(options.labels);
  run.build = this_build();

  catch_interrupts();
  std::signal(SIGPIPE, SIG_IGN);  // A closed pipe loses the tables, but not the run.
  return run;
}

}  // namespace

void CommandLine::add(const std::string& word) { text += " " + shell_word(word); }

void CommandLine::add(std::string_view option, const std::string& value) {
  if (!value.empty())
    text += fmt::format(" {}{}{}", option, value.starts_with('-') ? "=" : " ", shell_word(value));
}

void CommandLine::add_list(std::string_view option, const std::vector<std::string>& values) {
  add(option, fmt::to_string(fmt::join(values, ",")));
}

void SessionOptions::declare(CLI::App& app) {
  add_word(app, "--baseline", baseline, "Speed-ups are over this variant (default: openblas)");
  add_word(app, "--out", out, "Folder for the results (default: a new one in podium-results/)")
      ->type_name("DIR");
  app.add_option("--label", labels, "Tags the run")->allow_extra_args(false)->type_name("KEY=VALUE");
  add_seconds(app, "--budget", rules.budget_s, 0, "Seconds of sampling for each table (default: 1.5)");
  gpu.declare(app);
}

void SessionOptions::repeat(CommandLine& command, const SessionOptions& defaults) const {
  const auto add = [&](std::string_view option, auto value, auto usual) {
    if (value != usual) command.add(option, fmt::to_string(value));
  };
  command.add("--baseline", baseline);
  add("--budget", rules.budget_s, defaults.rules.budget_s);
  add("--time-limit", gpu.rig.time_limit_s, defaults.gpu.rig.time_limit_s);
  add("--device", gpu.rig.device, 0);
  add("--max-arch", gpu.rig.max_arch, 0);
}

Session::Session(const SessionOptions& options, CommandLine command)
    : options_(options), run_(begin_run(options, std::move(command))), rig_(options.gpu.rig) {
  options.gpu.require_card(rig_);
}

Session::~Session() {
  std::error_code ignored;
  if (run_.records.empty() && options_.out.empty()) std::filesystem::remove(folder_, ignored);
}

void Session::prepare(std::vector<Job>& jobs) {
  if (!rig_.has_gpu()) limit_baselines(jobs);
  std::vector<const Variant*> variants;
  for (const Job& job : jobs) {
    for (const Entrant& entrant : job.entrants) {
      if (!entrant.variant->submission) variants.push_back(entrant.variant);
    }
    require_memory(rig_, job.task, job.entrants);
  }
  announce_skips(rig_, variants);

  folder_ = make_run_folder(options_.out);
  if (rig_.has_gpu()) lock_ = lock_card(rig_.card().uuid);
  run_.machine = rig_.machine();
  run_.machine.libraries["openblas"] = openblas_description();
  if (const std::string warning = openblas_warning(); !warning.empty()) {
    fmt::print(stderr, "Warning: {}\n", warning);
    run_.warnings.push_back(warning);
  }
}

int Session::measure(const std::vector<Job>& jobs, std::span<const FileMatrix> files,
                     const Commentary& commentary) {
  try {
    measure_jobs(jobs, files, commentary);
  } catch (...) {
    if (!run_.records.empty()) publish();
    throw;
  }
  run_.complete = true;
  publish();
  const auto failures = std::ranges::count_if(run_.records, is_failure, &Record::verdict);
  const auto skips = std::ranges::count(run_.records, Verdict::skipped, &Record::verdict);
  if (failures > 0) fmt::print(stderr, "{} of {} rows failed.\n", failures, std::ssize(run_.records) - skips);
  if (std::ranges::count(run_.records, Verdict::passed, &Record::verdict) == 0) {
    fmt::print(stderr, "Nothing was measured: {}.\n",
               failures > 0 ? "no variant passed" : "every variant was skipped or unsupported");
  }
  return failures > 0 ? 1 : 0;
}

void Session::measure_jobs(const std::vector<Job>& jobs, std::span<const FileMatrix> files,
                           const Commentary& commentary) {
  std::size_t steps = 0;
  for (const Job& job : jobs) steps += job.modes.size();
  Progress progress(steps);
  for (std::size_t number = 0; number < jobs.size(); ++number) {
    const Job& job = jobs[number];
    std::optional<Comparison> comparison;
    for (const Mode mode : job.modes) {
      progress.begin_step(fmt::format("{} {} {} {}", job.task.problem, name_of(job.task.dtype),
                                      find_problem(job.task.problem).shape_name(job.task.shape),
                                      name_of(mode)));
      if (!comparison)
        comparison.emplace(rig_, job.task, job.entrants, files,
                           derive_seed(run_.seed, fmt::format("job {}", number)));
      std::vector<Record> records;
      try {
        records = comparison->measure(mode, options_.rules);
      } catch (const NoAnswer& error) {
        if (files.empty()) throw;
        throw NoAnswer(
            fmt::format("{} in {}: {}", files.front().name, name_of(job.task.dtype), error.what()));
      }
      rank_records(records, enters(job, options_.baseline) ? options_.baseline : "");
      run_.records.insert(run_.records.end(), records.begin(), records.end());
      write_results(run_, folder_ / "results.json");

      // Which built-in variants the machine cannot run was announced once, at the start.
      std::vector<Record> shown;
      for (std::size_t i = 0; i < records.size(); ++i) {
        const Variant& variant = *job.entrants[i].variant;
        if (variant.submission || rig_.obstacle(variant).empty()) shown.push_back(records[i]);
      }
      if (shown.empty()) continue;
      const std::string text = terminal_table(shown) + commentary(job, records) + "\n";
      progress.clear();
      std::fputs(text.c_str(), stdout);
      std::fflush(stdout);
    }
  }
}

void Session::publish() const {
  write_results(run_, folder_ / "results.json");
  write_run_reports(run_, folder_);
  fmt::print(stderr, "Results and reports are in {}\n", folder_.string());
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

}  // namespace podium
