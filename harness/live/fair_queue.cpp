#include "harness/live/fair_queue.hpp"

#include <algorithm>

namespace podium::contest {

void FairQueue::set(const std::string& team, std::vector<Ticket> tickets) {
  if (tickets.empty()) {
    if (waiting_.erase(team) > 0) turns_.remove(team);
  } else if (waiting_.insert_or_assign(team, std::move(tickets)).second) {
    turns_.push_back(team);
  }
}

void FairQueue::send_to_end(const std::string& team) {
  if (turns_.remove(team) > 0) turns_.push_back(team);
}

std::optional<Ticket> FairQueue::front(const std::set<Ticket>& but_for) const {
  for (const std::string& team : turns_) {
    for (const Ticket& ticket : waiting_.at(team)) {
      if (!but_for.contains(ticket)) return ticket;
    }
  }
  return std::nullopt;
}

int FairQueue::place_of(const Ticket& ticket) const {
  const auto own = waiting_.find(ticket.team);
  if (own == waiting_.end()) return 0;
  const auto found = std::ranges::find(own->second, ticket);
  if (found == own->second.end()) return 0;

  // Teams up to its own get one more turn than those after it.
  std::size_t rounds = found - own->second.begin() + 1;
  std::size_t place = 0;
  for (const std::string& team : turns_) {
    place += std::min(waiting_.at(team).size(), rounds);
    if (team == ticket.team) --rounds;
  }
  return static_cast<int>(place);
}

}  // namespace podium::contest
