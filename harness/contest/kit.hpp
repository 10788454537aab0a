// What teams get at the start: the statement, the rules and a starter for each problem.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/contest/contest.hpp"
#include "harness/contest/document.hpp"

namespace podium::contest {

/// By their paths in the kit.
std::map<std::string, std::string> starters_of(const Contest& contest, const ContestProblem& problem);

struct Kit {
  Document statement;
  Files files;                        ///< The statement is among them.
  std::vector<std::string> cautions;  ///< What the organiser should know before handing it out.
};

Kit kit_of(const Contest& contest);

/// Throws UsageError if the folder holds something other than a kit.
void write_kit(const Kit& kit, const std::filesystem::path& folder);

}  // namespace podium::contest
