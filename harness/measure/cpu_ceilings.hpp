// The CPU's peak arithmetic and its memory's bandwidth. They are measured once for each count of threads, in
// a few tenths of a second during which no rival should run.
#pragma once

#include "harness/results/record.hpp"

namespace podium {

/// Gives a timed CPU record those of its type on its threads, and leaves any other alone.
void add_cpu_ceilings(Record& record);

/// Those of all threads.
void add_cpu_ceilings(Machine& machine);

}  // namespace podium
