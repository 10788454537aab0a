// Opens a card and finds out what it is and what it can do.
#pragma once

#include "harness/worker/protocol.hpp"

namespace podium {

/// Makes `device` current. Throws Unsupported, saying why, if it is not there.
void open_card(int device, int max_arch);

CardFacts describe_card();

/// The copy bandwidth, and every registered Ceiling that the card has.
Reply measure_ceilings(StreamHandle stream);

}  // namespace podium
