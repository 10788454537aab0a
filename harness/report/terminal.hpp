// What `podium run` prints for each case, and at its end.
#pragma once

#include <span>
#include <string>

#include "harness/results/record.hpp"

namespace podium {

/// A heading, the standings, and under them the reasons and warnings. Every line ends in a line break.
std::string terminal_table(std::span<const Record> same_task_and_mode);

/// The scaling over threads of each type's most telling task. Empty unless the run has several counts.
std::string terminal_scaling(const Run& run);

}  // namespace podium
