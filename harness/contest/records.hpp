// The table of records: for each problem and machine, the fastest attempt ever at the public sizes.
#pragma once

#include <vector>

#include "harness/contest/docket.hpp"

namespace podium::contest {

/// Two contests may have problems of one title, with another baseline, definition or limit on threads. A
/// record that states no conditions is older than they are, and holds for any.
bool is_record_of(const Holder& holder, const ContestProblem& problem);

/// Of each task, with its conditions, and each machine, the latest holder that came in time, and whose team
/// still competes.
std::vector<Holder> standing_records(const std::vector<Holder>& history, const Rules& rules);

/// Lets each problem's fastest attempt set the first record, or challenge the holder: the two are timed
/// together, and the record falls only if the challenger is surely faster there.
void update_records(Docket& docket);

}  // namespace podium::contest
