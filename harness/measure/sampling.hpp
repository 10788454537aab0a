// Decides how many samples to take, and takes them in interleaved rounds.
#pragma once

#include <cstdint>
#include <span>

#include "harness/measure/rival.hpp"
#include "harness/measure/staged_task.hpp"

namespace podium {

struct SamplingRules {
  /// Shared equally. A rival that has used its share stops at its minimum of samples.
  double budget_s = 1.5;
  double settle_s = 3;  ///< Sustained load before the first sample.
  /// Submissions are timed in heats that need no more of the card than this; 0 is all that is free.
  std::uint64_t gpu_memory_bytes = 0;
  /// The order decides points. So submissions are timed again in fresh guests and newly drawn heats, and the
  /// samples are pooled.
  bool decisive = false;
  bool excuses_wrong_answers = false;  ///< For times that nothing will be ranked by.
};

/// Whether a failure leaves a call that can be timed: it came back, and kept to its operands.
inline bool ran_safely(const Finding& finding) {
  return finding.verdict == Verdict::wrong_answer || finding.verdict == Verdict::input_modified;
}

/// A longer call needs no warm-up, and gets fewer samples.
inline constexpr double slow_call_s = 0.05;

/// Samples the live rivals. With `files`, every round has their content.
void take_samples(Testbed& testbed, const Task& task, std::span<Rival> rivals, Mode mode,
                  const SamplingRules& rules, std::uint64_t seed, std::span<const FileMatrix> files);

/// The clock for all calls on the card in one case. Without context events, only a wait for the whole card
/// can see the streams that a submission does not join.
Clock choose_clock(const CardFacts& card, Mode mode, bool with_submissions);

/// How many calls make one sample, in `mode`, of a variant whose call takes `call_s`.
int calls_per_sample(Mode mode, double call_s);

}  // namespace podium
