// A whole report in one small table: a column for each size, and a row for each problem and type, or for each
// submission.
#pragma once

#include "harness/report/overview.hpp"
#include "harness/report/table.hpp"

namespace podium {

/// Covers the lead case's machine, mode and threads, at no more than six sizes. It has no rows if nothing was
/// timed.
CaptionedTable summarise(const Overview& overview);

}  // namespace podium
