// A small contest behind `podium serve`, which its teams reach with curl.
#pragma once

#include <gtest/gtest.h>

#include <csignal>

#include "tests/contest/held_contest.hpp"

namespace podium::driver {

struct Answer {
  int status = 0;
  std::string body;

  [[nodiscard]] contest::JsonNode json() const { return contest::parse_json(body, "the answer"); }
};

class ServedContest : public ::testing::Test, public HeldContest {
 protected:
  /// Skips the test without cpp-httplib or curl.
  void SetUp() override;
  void TearDown() override { stop(); }

  /// Returns its token, which the methods below then use.
  std::string add_team(const std::string& team);
  void serve();
  /// Returns the server's exit status.
  int stop(int signal = SIGTERM);

  /// `words` are for curl. Without a team, no token is sent.
  Answer get(const std::string& route, const std::string& team = "", std::vector<std::string> words = {});
  Answer upload(const std::string& team, const std::string& text, const std::string& name = "add.c",
                std::vector<std::string> words = {});
  /// A member of each of the team's attempts, as text; empty where there is none.
  std::vector<std::string> listed(const std::string& team, const std::string& member);
  /// The same for the verdicts, once all have one.
  std::vector<std::string> verdicts(const std::string& team);
  /// A member of the team's result on the served board, as text; empty if there is none.
  std::string shown(const std::string& team, const std::string& member);

  std::string url;
  std::map<std::string, std::string> tokens;
  Sandbox server;
  pid_t process = 0;
};

}  // namespace podium::driver
