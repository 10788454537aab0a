// Decides how many samples to take, and takes them in interleaved rounds.
#pragma once

#include <cstdint>
#include <span>

#include "harness/measure/rival.hpp"

namespace podium {

struct SamplingRules {
  double budget_s =
      1.5;              ///< Shared equally. A rival that has used its share stops at its minimum of samples.
  double settle_s = 3;  ///< Sustained load before the first sample.
  /// Submissions are timed in heats that need no more of the card than this; 0 is all that is free.
  std::uint64_t gpu_memory_bytes = 0;
};

/// A rival takes at least this many samples, unless one call is slow.
inline constexpr std::size_t usual_minimum_samples = 15;

/// Samples the live rivals on the rig's current task. With `files`, every round has their content.
void take_samples(Rig& rig, std::span<Rival> rivals, Mode mode, const SamplingRules& rules,
                  std::uint64_t seed, std::span<const FileMatrix> files);

/// How many calls make one sample, in `mode`, of a variant whose call takes `call_s`.
int calls_per_sample(Mode mode, double call_s);

}  // namespace podium
