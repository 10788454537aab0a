// Works out why a submission fails.
#pragma once

#include <string>
#include <vector>

#include "harness/measure/testbed.hpp"

namespace podium {

/// An awkward case's inputs follow from its description, so that other cases and rivals have no bearing on
/// them.
std::uint64_t seed_for(const Task& task, std::uint64_t seed);

/// Begins the finding's reason with the awkward case.
Finding naming_the_case(Finding finding, const Task& task);

/// Advice for the author of a submission that failed on `task`: where the wrong elements lie, and the likely
/// cause. A piece of advice may go on for further lines. `others` are further tasks that it could be given.
/// `finding` is replaced if ordinary numbers show a fault that was first seen on a special pattern.
std::vector<std::string> diagnose(Testbed& testbed, const Variant& variant, const Task& task,
                                  Finding& finding, const std::vector<Task>& others, std::uint64_t seed);

}  // namespace podium
