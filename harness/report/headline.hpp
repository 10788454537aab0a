// What a report says first.
#pragma once

#include <string>
#include <vector>

#include "harness/report/overview.hpp"

namespace podium {

/// The lead case's result in one sentence.
std::string headline(const Overview& overview);

/// How many of the current records passed, failed and did not run.
std::string tally(const Overview& overview);

/// The warnings about the runs that are current and about the records that the headline quotes.
std::vector<std::string> leading_warnings(const Overview& overview);

}  // namespace podium
