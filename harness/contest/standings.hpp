// Makes the running board, or holds the final, from a docket that has been judged.
#pragma once

#include "harness/contest/board.hpp"
#include "harness/contest/docket.hpp"
#include "harness/contest/intake.hpp"

namespace podium::contest {

struct Result {
  Board board;
  Run run;  ///< The records behind the board. After a final they name the hidden sizes, which the board never
            ///< does.
};

/// A final times every counted entry that passed again, interleaved, at the hidden sizes.
Result draw_up_board(Docket& docket, const Intake& intake, bool final);

/// The running board as teams may know it: during a freeze, without the later attempts.
Board board_for_teams(Docket docket, const Intake& intake);

}  // namespace podium::contest
