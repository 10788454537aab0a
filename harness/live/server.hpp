// Serves a contest, and gives the judge a turn whenever there is work for it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "harness/live/fair_queue.hpp"

namespace podium::contest {

struct ServerOptions {
  std::filesystem::path folder;
  std::filesystem::path ledger;
  std::string host;
  int port = 0;
  /// The arguments with which this program takes the turn, and prints its view.
  std::function<std::vector<std::string>(const Ticket&)> turn_arguments;
  std::function<void(const std::string& url)> on_listening;
};

/// Runs until it is interrupted, and then returns 0. If the first turn fails, it returns that one's status.
int serve_contest(const ServerOptions& options);

}  // namespace podium::contest
