// The order of judging: teams take turns, so one that sends much holds up only itself.
#pragma once

#include <compare>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace podium::contest {

/// One turn's work: an upload that the ledger lacks, or else an attempt that lacks a judgement.
struct Ticket {
  std::string team;
  int upload = 0;
  int attempt = 0;

  auto operator<=>(const Ticket&) const = default;
};

class FairQueue {
 public:
  /// Replaces the team's tickets. It keeps its turn, or joins at the end.
  void set(const std::string& team, std::vector<Ticket> tickets);
  /// The team has had its turn.
  void send_to_end(const std::string& team);

  [[nodiscard]] std::optional<Ticket> front(const std::set<Ticket>& but_for = {}) const;
  /// From 1, if nobody else joins; 0 for a ticket that does not wait.
  [[nodiscard]] int place_of(const Ticket& ticket) const;

 private:
  std::list<std::string> turns_;
  std::map<std::string, std::vector<Ticket>> waiting_;
};

}  // namespace podium::contest
