// Untimed runs before the rounds: who is too slow to take part, and which of a library's routines is the
// fastest.
#pragma once

#include "harness/measure/rival.hpp"

namespace podium {

/// Leaves out a rival whose call would take longer than `slowest_s`, judging by smaller tasks. The estimate
/// decides only that; it never becomes a result. Changes the rig's current task.
void leave_out_if_slow(Rig& rig, const Task& task, Rival& rival, double slowest_s);

/// Orders the rival's routines by their speed on the rig's current task, and estimates its time for a call.
void order_routines(Rig& rig, Rival& rival, Mode mode);

}  // namespace podium
