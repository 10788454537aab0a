// The options and the start-up that the subcommands which use the card have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/command.hpp"
#include "harness/measure/rig.hpp"

namespace podium {

struct GpuOptions {
  RigOptions rig;
  bool require_gpu = false;
  std::optional<std::uint64_t> seed;

  /// Adds --device, --max-arch and --require-gpu.
  void declare_card(CLI::App& app);
  /// Adds those, and --seed and --time-limit.
  void declare(CLI::App& app);

  /// The seed that was given, or a secret one.
  [[nodiscard]] std::uint64_t choose_seed() const;

  /// Throws if the user asked for a card that is not there.
  void require_card(const Rig& opened) const;
};

/// Says once, on stderr, which of `variants` this machine cannot run, and why.
void announce_skips(const Rig& rig, const std::vector<const Variant*>& variants);

}  // namespace podium
