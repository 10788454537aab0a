// Ranks, ties and points.
#pragma once

#include "harness/contest/board.hpp"

namespace podium::contest {

/// The points of the Spanish Parallel Programming Contest, for a speed-up and the best team's.
double contest_points(double speedup, double best, double cap);

/// The weighted marks of an entry whose time at the public sizes is `time_s`.
double marks_of(const Marking& marking, const Outcome& outcome, double time_s);
double most_marks(const Marking& marking);

/// "20 for a speed-up of 2", for each of the marks, weighted.
std::string describe_marks(const Marking& marking);

/// Sorts the standings, and leaves those that are level as they were.
void put_in_order(std::vector<Standing>& standings);

/// Fills in the ranks, points and scores from the outcomes, and puts the standings in order.
void score(Board& board);

}  // namespace podium::contest
