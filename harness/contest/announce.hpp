#pragma once

#include <cstdio>
#include <string_view>

#include "harness/base/unicode.hpp"

namespace podium::contest {

/// A line for the organiser, on stderr. The contest goes on even if nobody reads it any more.
inline void announce(std::string_view line) { std::fputs((printable(line) + '\n').c_str(), stderr); }

}  // namespace podium::contest
