// The charts of the Markdown report, each a whole SVG file, or nothing where there is too little to draw.
#pragma once

#include <optional>
#include <string>

#include "harness/report/overview.hpp"

namespace podium::svg {

/// Each rival's speed-up over the baseline, as a bar with its interval.
std::optional<std::string> ladder_chart(const Measured& measured);

/// Each variant's rate at the square sizes of the series that `measured` belongs to.
std::optional<std::string> throughput_chart(const Overview& overview, const Measured& measured);

/// Each variant's time on the case of `measured`, run by run, relative to its first.
std::optional<std::string> history_chart(const Overview& overview, const Measured& measured);

}  // namespace podium::svg
