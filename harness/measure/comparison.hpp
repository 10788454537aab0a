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

  /// One record for each entrant, not yet ranked.
  std::vector<Record> measure(Mode mode, const SamplingRules& rules);

 private:
  void run_gates();
  /// Moves each rival whose routine gave a wrong answer on to its next, and tells whether any had one.
  bool fall_back();
  [[nodiscard]] std::optional<double> measure_transfers();
  [[nodiscard]] Record record_of(const Rival& rival, Mode mode);

  Rig& rig_;
  const Problem& problem_;
  Task task_;
  std::span<const FileMatrix> files_;
  std::uint64_t seed_;
  std::vector<Rival> rivals_;
};

/// Throws UsageError, saying what the task would need, unless it fits the host's memory and the card's.
void require_memory(const Rig& rig, const Task& task, const std::vector<Entrant>& entrants);

}  // namespace podium
