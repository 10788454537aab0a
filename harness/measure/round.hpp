// One round of timing, run by Google Benchmark: every turn once, in random order.
#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace podium {

struct Turn {
  /// Takes the turn's sample with this number. An empty result ends the turn.
  std::function<std::optional<double>(int)> sample_s;
  int samples = 1;
};

/// An exception from a turn ends the round and is thrown again here.
void run_round(const std::vector<Turn>& turns);

}  // namespace podium
