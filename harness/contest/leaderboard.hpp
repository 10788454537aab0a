// A board in each of its formats.
#pragma once

#include <string>

#include "harness/contest/board.hpp"
#include "harness/contest/document.hpp"

namespace podium::contest {

Document leaderboard_document(const Board& board);

/// One row for each team.
std::string leaderboard_csv(const Board& board);
std::string records_csv(const Board& board);
std::string leaderboard_json(const Board& board);

/// The teams' results at one problem, or just those of the team `only`.
Section problem_section(const Board& board, std::size_t problem, const Standing* only = nullptr);

/// A sentence each. The second is empty for a problem without marks or a weight.
std::string describe_scoring(const Scoring& scoring);
std::string describe_worth(const Marking& marking);

/// "2", or "2=" if the rank is shared; and the score, as the board shows them.
std::string rank_text(const Board& board, const Standing& standing);
std::string score_text(const Board& board, const Standing& standing);

}  // namespace podium::contest
