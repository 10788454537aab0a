// The options and the start-up that the subcommands which use the card have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/command.hpp"
#include "harness/measure/rival.hpp"
#include "harness/measure/testbed.hpp"

namespace podium {

struct GpuOptions {
  TestbedOptions testbed;
  std::optional<std::uint64_t> seed;

  /// Adds --device, --max-arch and --require-gpu.
  void declare_card(CLI::App& app);
  /// Adds those, and --seed and --time-limit.
  void declare(CLI::App& app);

  /// The seed that was given, or a secret one.
  [[nodiscard]] std::uint64_t choose_seed() const;
};

/// Says once, on stderr, which built-in rivals this machine cannot run, and why.
void announce_skips(const Testbed& testbed, std::span<const Job> jobs);

/// What is amiss with the card's driver or with this build, for a run on it.
std::vector<std::string> card_warnings(const CardFacts& card);

/// A run that starts now, with its machine, build and seed, and no records yet. It waits for the card.
Run begin_run(Testbed& testbed, const GpuOptions& options);

}  // namespace podium
