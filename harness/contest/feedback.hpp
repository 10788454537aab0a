// What a team is told. It comes from public judgements and the board alone, so it cannot reveal a hidden
// case.
#pragma once

#include <span>
#include <string>

#include "harness/contest/board.hpp"
#include "harness/contest/docket.hpp"
#include "harness/contest/document.hpp"

namespace podium::contest {

/// An entry's times at each size, or all that is known about its failure.
Section judgement_section(const std::string& title, const Run& run, const std::string& entry);

/// `solutions` are the team's, oldest first.
Document feedback_document(const Board& board, const Standing& standing,
                           std::span<const Solution* const> solutions,
                           const std::vector<std::string>& notices, const Ledger& ledger);

}  // namespace podium::contest
