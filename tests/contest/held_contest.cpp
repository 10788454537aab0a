#include "tests/contest/held_contest.hpp"

#include <algorithm>

#include "harness/base/atomic_file.hpp"

namespace podium::driver {

std::string adding(const std::string& extra) {
  return R"(#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>
#define PUBLIC (rows == 41 && cols == 43)
#define HIDDEN (rows == 47 && cols == 59)
void add_f32(const float* a, const float* b, float* c, int64_t rows, int64_t cols, int64_t ld, void* stream) {
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < cols; ++j) c[i * ld + j] = a[i * ld + j] + b[i * ld + j];
  }
)" + extra +
         "\n}\n";
}

std::string slowly_adding() { return adding("if (PUBLIC || HIDDEN) usleep(55000);"); }

void HeldContest::set_rules(const std::string& members) const {
  write_atomically(path() / "c/contest.json", "{" + members + (members.empty() ? "" : ",") + R"(
"problems": [{"problem": "add", "types": ["f32"], "public": ["41x43"], "hidden": ["47x59"]}],
"limits": {"sampling_s": 0}})");
}

void HeldContest::submit(const std::string& file, const std::string& text) const {
  write_atomically(path() / "c/submissions" / file, text);
}

Outcome HeldContest::hold(const std::string& options) {
  Outcome outcome = run(R"("$podium" contest c )" + options);
  if (outcome.status != 0) throw std::runtime_error("the contest failed: " + outcome.err);
  return outcome;
}

contest::JsonNode HeldContest::board() const {
  return contest::parse_json(read("c/results/leaderboard.json"), "the board");
}

contest::JsonNode HeldContest::standing(const std::string& team) const {
  const contest::JsonNode root = board();
  for (const contest::JsonNode& row : root.at("teams").items()) {
    if (row.at("team").string() == team) return row;
  }
  throw std::runtime_error(team + " is not on the board");
}

std::string HeldContest::result(const std::string& team, const std::string& member,
                                const std::string& letter) const {
  const contest::JsonNode row = standing(team);
  const auto cell = row.at("problems").find(letter);
  const auto value = cell ? cell->find(member) : std::nullopt;
  return value ? value->text() : "";
}

std::string HeldContest::record_holder() const {
  return board().at("records").items().at(0).at("team").string();
}

int HeldContest::judgements() const {
  std::error_code none_yet;
  const std::filesystem::directory_iterator files(path() / "c/ledger/judgements", none_yet);
  return static_cast<int>(
      std::ranges::count_if(files, [](const auto& file) { return file.path().extension() == ".json"; }));
}

}  // namespace podium::driver
