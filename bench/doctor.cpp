// `podium doctor`: what this machine has, what it lacks, and what to do about it.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "bench/build_info.hpp"
#include "bench/gpu_options.hpp"
#include "harness/base/control_groups.hpp"
#include "harness/base/format.hpp"
#include "harness/base/host.hpp"
#include "harness/core/registry.hpp"
#include "harness/judge/compiler.hpp"
#include "harness/report/text.hpp"
#include "harness/worker/executor.hpp"
#include "harness/worker/lockdown.hpp"
#include "harness/worker/sandbox.hpp"
#include "reference/openblas.hpp"

namespace podium {
namespace {

void row(std::string_view name, const std::string& value) { fmt::print("{:<14} {}\n", name, value); }

std::string bytes(std::uint64_t count) { return format_bytes(static_cast<double>(count)); }

void print_card(const Testbed& testbed, const Machine& machine) {
  row("GPU", fmt::format("{}, compute capability {:.1f}, {} multiprocessors", machine.gpu,
                         machine.gpu_arch / 10.0, machine.multiprocessors));
  row("GPU memory", fmt::format("{} free of {}, {} of L2", bytes(testbed.card().free_bytes),
                                bytes(machine.gpu_memory_bytes), bytes(machine.l2_bytes)));
  for (const auto& [name, version] : machine.libraries) row(name, version);
  row("copy",
      fmt::format("{} GB/s, read plus written", format_number(machine.copy_bytes_per_s.value_or(0) / 1e9)));
  for (const auto& [name, flops] : machine.peak_flops) row(name, format_rate(flops));
}

std::vector<std::string> complaints(const Testbed& testbed) {
  std::vector<std::string> found = card_warnings(testbed.card());
  if (const std::string warning = openblas_warning(); !warning.empty()) found.push_back(warning);
  if (!sandbox_obstacle().empty()) found.push_back("Submissions get no sandbox: " + sandbox_obstacle() + ".");
  if (!lockdown_obstacle().empty()) found.push_back("No submission can run: " + lockdown_obstacle() + ".");
  if (!built_with_cuda()) {
    found.emplace_back(
        "Only the CPU variants are built. Install CUDA 12.4 or later, and scripts/run will use it.");
  } else if (!testbed.has_gpu()) {
    found.emplace_back(
        "Only the CPU variants can run. The others need an NVIDIA GPU and a driver of version 580 or later.");
  } else {
    if (!testbed.monitor().available())
      found.emplace_back("NVML does not answer, so clocks and throttling go unrecorded.");
    if (testbed.foreign_processes() > 0)
      found.emplace_back("Other processes use the GPU, and will disturb timings.");
    for (const Variant& variant : registered<Variant>()) {
      const std::string obstacle = testbed.obstacle(variant);
      if (!obstacle.empty())
        found.push_back(fmt::format("{} {} {}.", variant.problem, variant.name, obstacle));
    }
  }
  return found;
}

int doctor_command(const GpuOptions& options) {
  Testbed testbed(options.testbed, false);
  const Machine& machine = testbed.machine();
  const Build build = this_build();
  row("Podium", fmt::format("{} ({})", build.version, build.commit));
  row("built with", build.compiler + (build.cuda_compiler.empty() ? "" : ", " + build.cuda_compiler));
  row("submissions", describe_toolchain());
  row("system", machine.os);
  row("CPU", fmt::format("{}, {}{}", machine.cpu, counted(machine.cpu_threads, "thread"),
                         quota_in_processors() == machine.cpu_threads ? " under a CPU quota" : ""));
  row("memory",
      fmt::format("{} available of {}", bytes(available_memory_bytes()), bytes(machine.host_memory_bytes)));
  row("OpenBLAS", fmt::format("{}; {} in f64", openblas_description(), format_rate(host_f64_flops())));
  if (testbed.has_gpu()) {
    print_card(testbed, machine);
  } else {
    row("GPU", "none: " + testbed.card().absence);
  }

  const std::vector<std::string> found = complaints(testbed);
  fmt::print("\n{}", found.empty() ? "Nothing is missing.\n" : "");
  for (const std::string& line : found) fmt::print("{}\n", line);
  require_card(options.testbed, testbed.card());
  return 0;
}

const RegisterCommand registration({
    .name = "doctor",
    .summary = "Show what this machine has and lacks",
    .examples = "Examples:\n  podium doctor --device 1\n  podium doctor --require-gpu    fails without a GPU",
    .position = 3,
    .declare = [](CLI::App& app) -> Action {
      const auto options = std::make_shared<GpuOptions>();
      options->declare_card(app);
      return [options] { return doctor_command(*options); };
    },
});

}  // namespace
}  // namespace podium
