// Calls before the rounds, whose times are not kept: who is too slow to take part, which of a library's
// routines is the fastest, and whether each rival is right at the timed size.
#pragma once

#include "harness/measure/rival.hpp"
#include "harness/measure/staged_task.hpp"

namespace podium {

/// Leaves out a rival whose call would take too long, judging by smaller tasks. The estimate decides only
/// that; it never becomes a result.
void leave_out_if_slow(Testbed& testbed, const Task& task, Rival& rival);

/// Orders the rival's routines by their speed, and estimates its time for a call.
void order_routines(Testbed& testbed, const Task& task, Rival& rival, Mode mode);

/// Runs the rivals that have yet to pass them on the problem's revealing inputs. A submission then makes a
/// streak of verified calls, since its warm-ups will not be verified.
void run_gates(Testbed& testbed, const Task& task, std::span<Rival> rivals, std::uint64_t seed);

}  // namespace podium
