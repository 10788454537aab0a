// Measures one task from start to finish: trials, gates, rounds, and the records that come of them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/measure/sampling.hpp"

namespace podium {

class Comparison {
 public:
  /// `files` must outlive the comparison.
  Comparison(Rig& rig, Task task, const std::vector<Entrant>& entrants, std::span<const FileMatrix> files,
             std::uint64_t seed);

  /// One record for each entrant, in their order and not yet ranked.
  std::vector<Record> measure(Mode mode, const SamplingRules& rules);

 private:
  void measure_in_heats(Mode mode, const SamplingRules& rules);
  /// Times the rivals at these positions together.
  void measure_heat(const std::vector<std::size_t>& positions, Mode mode, const SamplingRules& rules);
  /// The rival of the first heat that runs in all the others too, if any has passed.
  [[nodiscard]] std::optional<std::size_t> choose_anchor(const std::vector<std::size_t>& first_heat) const;
  void run_gates(std::span<Rival> rivals);
  /// Holds a submission's times against the parent's clock and the hardware's limits.
  void audit(Rival& rival, Mode mode);
  [[nodiscard]] std::optional<double> measure_transfers();
  [[nodiscard]] Record record_of(const Rival& rival, Mode mode);

  Rig& rig_;
  const Problem& problem_;
  Task task_;
  std::span<const FileMatrix> files_;
  std::uint64_t seed_;
  std::vector<Rival> rivals_;
  int attempts_ = 0;  ///< No two sets of rounds have the same inputs, lest a submission remember its answers.
};

/// Throws UsageError, saying what the task would need, unless it fits the host's memory and the card's.
void require_memory(const Rig& rig, const Task& task, const std::vector<Entrant>& entrants);

}  // namespace podium
