#include "tests/live/served_contest.hpp"

#include <algorithm>
#include <thread>

#include "harness/base/process.hpp"

namespace podium::driver {

void ServedContest::SetUp() {
#ifndef PODIUM_HAS_HTTPLIB
  GTEST_SKIP() << "Podium was built without cpp-httplib";
#endif
  if (find_program("curl").empty()) GTEST_SKIP() << "curl is not installed";
}

std::string ServedContest::add_team(const std::string& team) {
  const Outcome outcome = run(R"("$podium" serve c --add-team )" + shell_word(team));
  if (outcome.status != 0) throw std::runtime_error("no token: " + outcome.err);
  return tokens[team] = outcome.out.substr(0, outcome.out.size() - 1);
}

void ServedContest::serve() {
  server.write(".stdout", "");
  process = server.start(R"("$podium" serve --port 0 --no-sandbox )" + shell_word(path() / "c"));
  eventually([&] { return (url = server.read(".stdout")).ends_with('\n') || !is_alive(process); });
  if (!url.ends_with('\n')) throw std::runtime_error("the server did not start: " + server.errors_so_far());
  url.pop_back();
}

int ServedContest::stop(int signal) {
  if (process == 0) return 0;
  kill(std::exchange(process, 0), signal);
  return server.finish().status;
}

Answer ServedContest::get(const std::string& route, const std::string& team, std::vector<std::string> words) {
  words.insert(words.begin(),
               {"curl", "-sS", "--noproxy", "*", "--path-as-is", "-w", "%{http_code}", url + route});
  if (!team.empty()) words.insert(words.end(), {"-H", "Authorization: Bearer " + tokens.at(team)});
  const std::string output = run_process({words}).output;
  return {std::stoi(output.substr(output.size() - 3)), output.substr(0, output.size() - 3)};
}

Answer ServedContest::upload(const std::string& team, const std::string& text, const std::string& name,
                             std::vector<std::string> words) {
  write("sent", text);
  words.insert(words.end(), {"-F", "file=@" + (path() / "sent").string() + ";filename=" + name});
  return get("api/attempts", team, words);
}

std::vector<std::string> ServedContest::listed(const std::string& team, const std::string& member) {
  std::vector<std::string> values;
  for (const contest::JsonNode& attempt : get("api/attempts", team).json().items())
    values.push_back(attempt.find(member) ? attempt.at(member).text() : "");
  return values;
}

std::vector<std::string> ServedContest::verdicts(const std::string& team) {
  std::vector<std::string> found;
  const auto settled = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return std::ranges::count(found = listed(team, "verdict"), "") == 0;
  };
  // A slow machine may need its minute for each.
  for (std::size_t i = 0; i <= found.size() && !eventually(settled);) ++i;
  return found;
}

std::string ServedContest::shown(const std::string& team, const std::string& member) {
  for (const contest::JsonNode& row : get("leaderboard.json").json().at("teams").items()) {
    const auto cell = row.at("problems").find("A");
    if (row.at("team").string() == team && cell && cell->find(member)) return cell->at(member).text();
  }
  return "";
}

}  // namespace podium::driver
