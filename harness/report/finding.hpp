// What a report says first.
#pragma once

#include <string>
#include <vector>

#include "harness/report/overview.hpp"

namespace podium {

/// The headline case's result in one sentence.
std::string finding(const Overview& overview);

/// How many of the current records passed, failed and did not run.
std::string tally(const Overview& overview);

/// What casts doubt on every figure of the run.
std::vector<std::string> run_doubts(const Run& run);

/// The run's doubts, then those about the given records, each under its entry's name.
std::vector<std::string> doubts_beside(const Run& run, std::span<const Record* const> records);

/// The doubts about the runs that are current and about the records that the finding quotes.
std::vector<std::string> leading_doubts(const Overview& overview);

}  // namespace podium
