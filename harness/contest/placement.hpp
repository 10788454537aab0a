// Which problems a file enters.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/contest/contest.hpp"

namespace podium::contest {

struct Placement {
  /// From the surest reason to the weakest.
  enum class By : std::uint8_t { header, letter, definition, mention, name, included_mention, nothing };

  std::vector<const ContestProblem*> problems;
  By by = By::nothing;
  std::string obstacle;  ///< Why it cannot enter them, or enters none.
};

/// Goes by the file's CPP_PROBLEM, its name and its functions, as docs/contest-rules.md says. Attempts that
/// were stored without `by_definition` enter every problem whose function they name, and keep doing so.
Placement place_entry(const Contest& contest, const std::filesystem::path& file, const Sources& sources,
                      bool by_definition = true);

}  // namespace podium::contest
