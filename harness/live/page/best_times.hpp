// How each problem's best time fell during the contest.
#pragma once

#include <vector>

#include "harness/contest/board.hpp"
#include "harness/contest/docket.hpp"
#include "harness/report/charts/chart.hpp"

namespace podium::contest {

/// One for each problem that was solved in time. They tell no more than the public form of `board` does.
std::vector<Chart> best_times(const Docket& docket, const Board& board);

}  // namespace podium::contest
