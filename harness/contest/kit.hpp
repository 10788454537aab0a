// What teams get at the start: the statement, the rules and a starter for each problem.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/contest/contest.hpp"

namespace podium::contest {

/// By their paths in the kit.
std::map<std::string, std::string> starters_of(const Contest& contest, const ContestProblem& problem);

/// Returns what the organiser should know before handing it out. Throws UsageError if the folder holds
/// something other than a kit.
std::vector<std::string> write_kit(const Contest& contest, const std::filesystem::path& folder);

}  // namespace podium::contest
