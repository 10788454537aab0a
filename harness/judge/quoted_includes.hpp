// Finds the headers that a source names, without preprocessing it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace podium {

/// The names in its #include "..." lines.
std::vector<std::string> quoted_includes(std::string_view source);

}  // namespace podium
