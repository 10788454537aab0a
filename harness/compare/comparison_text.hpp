// A comparison as `podium compare` prints it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "harness/compare/comparison.hpp"

namespace podium::regression {

enum class TextStyle : std::uint8_t { terminal, markdown };

/// The table, then the counts, the geometric mean, the reasons and the warnings.
std::string comparison_text(const Comparison& comparison, std::span<const std::string> warnings,
                            TextStyle style);

}  // namespace podium::regression
