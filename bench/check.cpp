// `podium check`: correctness alone, with every variant on every awkward case.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <limits>

#include "bench/gpu_options.hpp"
#include "bench/jobs.hpp"
#include "bench/option_types.hpp"
#include "bench/progress.hpp"
#include "harness/base/error.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/core/random.hpp"
#include "harness/core/registry.hpp"
#include "harness/judge/examination.hpp"

namespace podium {
namespace {

constexpr double largest_small_case_flops = 2e7;
constexpr int most_failures_shown = 3;
constexpr std::string_view row_format = "{:<11} {:<5} {:<15} {:>5} {:>6} {:>6} {:>7} {:>12}\n";

struct Options {
  std::string problem;
  std::vector<std::string> dtypes;
  std::vector<std::string> variants;
  bool small = false;
  std::optional<double> max_flops;
  GpuOptions gpu;
};

/// One variant in one type.
struct Tally {
  const Variant* variant = nullptr;
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  double largest_share = 0;  ///< Of the bound, in the cases that passed.
  std::vector<std::string> notes;
};

struct Group {
  const Problem* problem;
  DType dtype;
  std::vector<Task> cases;
  std::vector<Tally> tallies;
};

std::vector<Group> plan_groups(const Options& options) {
  const auto chosen = options.problem.empty() ? problems() : std::vector{&find_problem(options.problem)};
  require_known(chosen, options.dtypes, options.variants);
  std::vector<Group> groups;
  for (const Problem* problem : chosen) {
    for (const DType dtype :
         options.dtypes.empty() ? problem->info.types : select_dtypes(*problem, options.dtypes)) {
      Group group{problem, dtype, problem->check_cases(dtype)};
      const auto flops = [&](const Task& task) { return problem->work(task).flops; };
      std::ranges::stable_sort(group.cases, {}, flops);
      const double usual_limit =
          options.small ? largest_small_case_flops : std::numeric_limits<double>::infinity();
      const double limit = options.max_flops.value_or(usual_limit) * (is_complex_dtype(dtype) ? 4 : 1);
      std::erase_if(group.cases, [&](const Task& task) { return flops(task) > limit; });
      for (Task& task : group.cases) task.guard_bytes = options.small ? 0 : task.guard_bytes;
      for (const Variant* variant : select_variants(*problem, options.variants)) {
        if (variant->planners.contains(dtype)) group.tallies.push_back({variant});
      }
      if (!group.tallies.empty()) groups.push_back(std::move(group));
    }
  }
  if (groups.empty()) throw UsageError("those types and variants leave nothing to check");
  return groups;
}

void count(Tally& tally, const Finding& finding, const std::string& where) {
  if (finding.verdict == Verdict::passed) {
    ++tally.passed;
    if (finding.error && finding.bound && *finding.bound > 0) {
      tally.largest_share = std::max(tally.largest_share, *finding.error / *finding.bound);
    }
    return;
  }
  const bool failed = is_failure(finding.verdict);
  const int so_far = ++(failed ? tally.failed : tally.skipped);
  if (so_far <= (failed ? most_failures_shown : 1)) {
    tally.notes.push_back(fmt::format("{} on {}: {}", name_of(finding.verdict), where, finding.reason));
  }
  if (failed && so_far == most_failures_shown) {
    tally.notes.push_back(fmt::format("after {} failures, any further cases are skipped", so_far));
  }
}

void check_case(Rig& rig, Group& group, const Task& task, std::uint64_t seed) {
  bool staged = false;
  for (Tally& tally : group.tallies) {
    if (!tally.variant->on_gpu() && group.problem->work(task).flops > largest_cpu_case_flops) continue;
    if (tally.variant->kind == Kind::vendor &&
        std::ranges::count(group.problem->info.beyond_vendors, task.pattern) > 0) {
      count(tally, {Verdict::unsupported, "the library promises nothing for such input"},
            describe(*group.problem, task));
      continue;
    }
    // A variant that keeps failing, perhaps by hanging, is not tried further.
    if (tally.failed >= most_failures_shown) {
      ++tally.skipped;
      continue;
    }
    if (!std::exchange(staged, true)) {
      rig.load(task);
      rig.stage(seed);
    }
    Route route;
    count(tally, rig.run_and_verify({tally.variant}, route), describe(*group.problem, task));
  }
}

void print(const Group& group) {
  for (const Tally& tally : group.tallies) {
    fmt::print(row_format, group.problem->info.name, name_of(group.dtype), tally.variant->name,
               tally.passed + tally.failed + tally.skipped, tally.passed, tally.failed, tally.skipped,
               tally.passed > 0 ? fmt::format("{:.0f}%", 100 * tally.largest_share) : "-");
    for (const std::string& note : tally.notes) fmt::print("    {}\n", note);
  }
  std::fflush(stdout);
}

int check_command(const Options& options) {
  std::vector<Group> groups = plan_groups(options);
  const std::uint64_t seed = options.gpu.choose_seed();
  catch_interrupts();
  Rig rig(options.gpu.rig);
  options.gpu.require_card(rig);

  std::vector<const Variant*> variants;
  for (const Group& group : groups) {
    for (const Tally& tally : group.tallies) variants.push_back(tally.variant);
  }
  announce_skips(rig, variants);

  std::size_t steps = 0;
  std::size_t rows_left_out = 0;
  for (Group& group : groups) {
    rows_left_out +=
        std::erase_if(group.tallies, [&](const Tally& t) { return !rig.obstacle(*t.variant).empty(); });
    steps += group.cases.size();
  }
  if (rows_left_out == variants.size()) {
    fmt::print("Nothing was checked: this machine can run none of those variants.\n");
    return 0;
  }

  fmt::print(row_format, "problem", "type", "variant", "cases", "passed", "failed", "skipped", "error/bound");
  Progress progress(steps);
  Tally total;
  for (Group& group : groups) {
    for (const Task& task : group.cases) {
      const std::string label =
          fmt::format("{} {} {}", task.problem, name_of(task.dtype), describe(*group.problem, task));
      progress.begin_step(label);
      // A case's seed follows from its description, so a narrower check repeats the same inputs.
      std::uint64_t case_seed = seed;
      for (const unsigned char c : label) case_seed = RandomStream(case_seed, c).bits(0);
      check_case(rig, group, task, case_seed);
    }
    progress.clear();
    print(group);
    for (const Tally& tally : group.tallies) {
      total.passed += tally.passed;
      total.failed += tally.failed;
      total.skipped += tally.skipped;
    }
  }
  fmt::print("\nerror/bound is the closest that a passed case came to its bound; above 100% a case fails.\n");
  if (!options.small && !std::ranges::all_of(variants, &Variant::on_gpu)) {
    fmt::print("CPU variants are not given the largest cases, which are there to fill a GPU.\n");
  }
  if (rows_left_out > 0)
    fmt::print("Not checked: {} rows whose variants this machine cannot run.\n", rows_left_out);
  fmt::print("Checked with --seed {}: {} passed, {} failed, {} skipped\n", seed, total.passed, total.failed,
             total.skipped);
  return total.failed > 0 ? 1 : 0;
}

Action declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  add_word(app, "problem", options->problem, "One problem (default: all)");
  add_list(app, "--dtype", options->dtypes, "Element types (default: all)");
  add_list(app, "--variants", options->variants, "Variants (default: all)");
  app.add_flag("--small", options->small, "Small cases only, without guard bands: for compute-sanitizer");
  app.add_option("--max-flops", options->max_flops,
                 "Leave out cases of more operations (default with --small: 2e7)")
      ->check(CLI::Range(100.0, 1e30).description(""));
  options->gpu.declare(app);
  return [options] { return check_command(*options); };
}

const RegisterCommand registration({
    .name = "check",
    .summary = "Run every variant on every awkward case, without timing",
    .examples = R"(Examples:
  podium check gemm --dtype f64 --variants dmma
  podium check --max-arch 75
  compute-sanitizer --target-processes all podium check --small)",
    .position = 1,
    .declare = declare,
});

}  // namespace
}  // namespace podium
