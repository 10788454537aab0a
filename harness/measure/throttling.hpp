// Tells a card that throttled to some effect from one that merely did.
#pragma once

#include <span>

#include "harness/measure/rival.hpp"

namespace podium {

/// Doubts each rival whose median, or whose lead over another, would not stand on its unthrottled samples.
void doubt_throttled(std::span<Rival> rivals);

}  // namespace podium
