// The board that anyone may see.
#pragma once

#include "harness/contest/board.hpp"

namespace podium::contest {

/// Keeps ranks, verdicts and figures, and no words that a compiler, an entry or the organiser wrote about a
/// team. A team with an alias is known by nothing else. Attempts have their numbers within the team.
Board public_board(const Board& board);

}  // namespace podium::contest
