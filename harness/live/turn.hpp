// One turn of the judge. It is a process of its own, which reads the rules afresh, and which holds the ledger
// and the card only while it lives.
#pragma once

#include <filesystem>

#include "harness/contest/docket.hpp"
#include "harness/live/fair_queue.hpp"
#include "harness/live/view.hpp"

namespace podium::contest {

/// Where `podium contest --final` leaves the public board of the contest in `folder`.
std::filesystem::path final_board_of(const std::filesystem::path& folder);

/// Takes the ticket's upload and whatever is new in the teams' folders, and judges the ticket. One that names
/// no team judges nothing, and brings the records up to date.
View take_turn(const std::filesystem::path& folder, const Contest& contest, Ledger& ledger, Referee& referee,
               const Ticket& ticket);

}  // namespace podium::contest
