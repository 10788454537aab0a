#include <gmock/gmock.h>

#include <random>

#include "harness/live/fair_queue.hpp"

namespace podium::contest {
namespace {

using Waiting = std::map<std::string, std::vector<Ticket>>;

/// The tickets in the order in which they are judged.
std::vector<Ticket> drain(FairQueue queue, Waiting waiting) {
  std::vector<Ticket> order;
  while (const std::optional<Ticket> ticket = queue.front()) {
    order.push_back(*ticket);
    std::erase(waiting[ticket->team], *ticket);
    queue.send_to_end(ticket->team);
    queue.set(ticket->team, waiting[ticket->team]);
  }
  return order;
}

TEST(FairQueue, TeamsTakeTurns) {
  const Waiting waiting = {{"busy", {{"busy", 1}, {"busy", 2}, {"busy", 3}}}, {"late", {{"late", 1}}}};
  FairQueue queue;
  for (const auto& [team, tickets] : waiting) queue.set(team, tickets);
  EXPECT_EQ(drain(queue, waiting), (std::vector<Ticket>{{"busy", 1}, {"late", 1}, {"busy", 2}, {"busy", 3}}));
  EXPECT_EQ(queue.place_of({"busy", 4}), 0);
  EXPECT_EQ(queue.place_of({"other", 1}), 0);
}

TEST(FairQueue, APlaceIsWhenTheTicketIsJudged) {
  std::mt19937 random(1);
  Waiting waiting;
  FairQueue queue;
  for (int upload = 1; upload <= 60; ++upload) {
    const std::string team = std::to_string(random() % 9 * (random() % 2));
    waiting[team].push_back({team, upload});
    queue.set(team, waiting[team]);
  }
  const std::vector<Ticket> order = drain(queue, waiting);
  ASSERT_EQ(order.size(), 60);
  for (int i = 0; i < 60; ++i) EXPECT_EQ(queue.place_of(order[i]), i + 1);
}

}  // namespace
}  // namespace podium::contest
