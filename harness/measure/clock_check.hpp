// A submission shares a process with its timer, so the parent holds its times against what it saw itself.
#pragma once

#include <span>
#include <vector>

#include "harness/core/problem.hpp"
#include "harness/results/record.hpp"

namespace podium {

/// One sample as the parent saw it.
struct Witness {
  double seconds = 0;      ///< From the request to the reply.
  double allowance_s = 0;  ///< How much of that may have gone on other things than the call.
};

/// Whether the worker reported less than the parent can account for, in enough samples to move their median.
bool clocks_disagree(std::span<const double> reported_s, std::span<const Witness> witnesses);

/// A time that no honest call on this machine comes near: a quarter of what its fastest unit and its memory
/// need.
double hardware_floor_s(const Work& work, const Machine& machine, bool on_gpu, bool cold);

}  // namespace podium
