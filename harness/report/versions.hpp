// A case's submissions as successive versions of one kernel, in the order entered.
#pragma once

#include <vector>

#include "harness/report/measured_case.hpp"
#include "harness/report/table.hpp"

namespace podium {

/// The timed submissions, each with its fastest defines. Empty if there is one, or a whole field of them.
std::vector<const Record*> versions_of(const MeasuredCase& measured);

/// Null if there are no versions.
const Record* first_version(const MeasuredCase& measured);

/// Each version against the one before and against the first. It has no rows if there are no versions.
CaptionedTable steps_table(const MeasuredCase& measured);

}  // namespace podium
