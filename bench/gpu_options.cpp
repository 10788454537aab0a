#include "bench/gpu_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <random>

#include "bench/option_types.hpp"
#include "harness/base/error.hpp"

namespace podium {
namespace {

/// Every JSON reader keeps integers up to this exactly.
constexpr std::uint64_t largest_seed = (std::uint64_t{1} << 53U) - 1;

}  // namespace

void GpuOptions::declare_card(CLI::App& app) {
  app.add_option("--device", rig.device, "The GPU's number (default: 0)")
      ->check(CLI::Range(0, 1023).description(""));
  app.add_option("--max-arch", rig.max_arch, "Pose as a consumer card of this compute capability")
      ->check(CLI::IsMember({75, 80}));
  app.add_flag("--require-gpu", require_gpu, "Exit with status 3 if there is no GPU");
}

void GpuOptions::declare(CLI::App& app) {
  declare_card(app);
  app.add_option("--seed", seed, "Makes the inputs (default: a secret one, which is reported afterwards)")
      ->check(CLI::Range(std::uint64_t{0}, largest_seed).description(""));
  add_seconds(app, "--time-limit", rig.time_limit_s, 0.001,
              fmt::format("Seconds that one call of a variant may take (default: {:g})", rig.time_limit_s));
}

std::uint64_t GpuOptions::choose_seed() const {
  std::random_device entropy;
  return seed ? *seed : std::uniform_int_distribution<std::uint64_t>(0, largest_seed)(entropy);
}

void GpuOptions::require_card(const Rig& opened) const {
  if (opened.has_gpu()) return;
  if (require_gpu) throw MachineError("--require-gpu: " + opened.card().absence);
  if (rig.device != 0) throw UsageError(fmt::format("--device {}: {}", rig.device, opened.card().absence));
}

void announce_skips(const Rig& rig, const std::vector<const Variant*>& variants) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const Variant* variant : variants) {
    const std::string obstacle = rig.obstacle(*variant);
    if (obstacle.empty()) continue;
    std::vector<std::string>& names = by_reason[obstacle];
    if (std::ranges::count(names, variant->name) == 0) names.push_back(variant->name);
  }
  for (const auto& [reason, names] : by_reason) {
    fmt::print(stderr, "Skipping {}: {}.\n", fmt::join(names, ", "), reason);
  }
}

}  // namespace podium
