// A submission shares a process with its timer, so the parent holds its times against what it saw itself.
#pragma once

#include "harness/measure/rival.hpp"
#include "harness/results/record.hpp"

namespace podium {

/// Whether the guest reported less than the parent can account for, in enough samples to move their median.
bool clocks_disagree(const Measurements& measured);

/// A time that no honest call on this machine comes near: a quarter of what its fastest unit and its memory
/// need.
double hardware_floor_s(const Work& work, const Machine& machine, bool on_gpu, bool cold);

/// Fails a time below that floor. If the clocks disagree, the rival gets the parent's times.
void audit_times(Rival& rival, const Work& work, const Machine& machine, Mode mode);

}  // namespace podium
