// The shapes on which blocksquare goes wrong, and its inputs.
#pragma once

#include <vector>

#include "reference/blocksquare/arguments.hpp"

namespace podium {

/// The only one: uniform entries, scaled as below.
inline constexpr std::string_view blocksquare_pattern = "scaled";

std::vector<Task> blocksquare_cases();

/// Scales entries that are uniform in [-1, 1] to within ±9·√(3/m), or as much less as keeps the sweeps
/// finite.
void scale_blocksquare_input(const BlockSquare& task);

}  // namespace podium
