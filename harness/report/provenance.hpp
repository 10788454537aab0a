// Where a report's figures came from: the machine, the build and the method.
#pragma once

#include <string>
#include <vector>

#include "harness/report/overview.hpp"
#include "harness/report/table.hpp"

namespace podium {

/// Two columns: what, and its value in this run.
Table run_facts(const Run& run);

/// A sentence or two for each point of the method that the runs used.
std::vector<std::string> method(const Overview& overview);

}  // namespace podium
