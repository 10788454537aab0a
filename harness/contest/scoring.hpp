// Ranks, ties and points.
#pragma once

#include "harness/contest/board.hpp"

namespace podium::contest {

/// The points of the Spanish Parallel Programming Contest, for a speed-up and the best team's.
double contest_points(double speedup, double best, double cap);

/// Fills in the ranks, points and scores from the outcomes, and puts the standings in order.
void score(Board& board);

}  // namespace podium::contest
