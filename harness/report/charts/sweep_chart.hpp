// The picture of a tuner's sweep.
#pragma once

#include <optional>
#include <span>

#include "harness/report/charts/chart.hpp"
#include "harness/results/record.hpp"

namespace podium {

/// A row for each value of each macro, with the screening times of the points that have it. The points are
/// one file's, in one case. Nothing unless two have a time.
std::optional<Chart> sweep_chart(std::span<const Record> points);

}  // namespace podium
