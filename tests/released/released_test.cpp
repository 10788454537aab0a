// The two promises of a release: its files open whole, and what was written against it works.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "harness/results/results_file.hpp"
#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;
using Names = std::set<std::string>;

/// Expects each value of `released` at the same place in `today`, which may have more. Members named in
/// `varying` need only be there, and those named in `optional` not even that.
void expect_kept(const json& released, const json& today, const Names& varying = {},
                 const Names& optional = {}) {
  const json found = today.flatten();
  const json expected = released.flatten();
  for (const auto& [place, value] : expected.items()) {
    const auto is_in = [&, &place = place](const std::string& name) {
      return (place + "/").find("/" + name + "/") != std::string::npos;
    };
    if (std::ranges::any_of(optional, is_in)) continue;
    if (!found.contains(place)) {
      ADD_FAILURE() << place << " is gone";
    } else if (std::ranges::none_of(varying, is_in)) {
      EXPECT_EQ(found[place].dump(), value.dump()) << place;
    }
  }
}

/// The parameter says whose files: the project's own, or those in PODIUM_TEST_RELEASED.
class Released : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const char* const given = std::getenv("PODIUM_TEST_RELEASED");
    if (GetParam() == "given" && (given == nullptr || *given == '\0'))
      GTEST_SKIP() << "PODIUM_TEST_RELEASED is not set";
    const std::string folder =
        GetParam() == "own" ? "$PODIUM_SOURCES/tests/released/files" : "$PODIUM_TEST_RELEASED";
    succeed(fmt::format(R"(cp -r --no-preserve=mode "{}/." .)", folder));
  }

  std::string succeed(const std::string& command) {
    const Outcome outcome = box.run(command);
    EXPECT_EQ(outcome.status, 0) << command << outcome;
    return outcome.out;
  }

  std::string podium(const std::string& arguments) { return succeed(R"("$podium" )" + arguments); }
  [[nodiscard]] json read_json(const std::string& name) const { return json::parse(box.read(name)); }

  Sandbox box;
};

TEST_P(Released, ResultsAndJudgementsOpenWhole) {
  std::vector<fs::path> files = {box.path() / "results.json"};
  for (const auto& entry : fs::directory_iterator(box.path() / "contest/ledger/judgements"))
    files.push_back(entry.path());
  ASSERT_GT(files.size(), 1);
  for (const fs::path& file : files) {
    SCOPED_TRACE(file);
    expect_kept(json::parse(read_file(file)), json::parse(results_json(read_results(file))));
  }
}

TEST_P(Released, ResultsAreReportedAndCompared) {
  const json records = read_json("results.json").at("records");
  for (const std::string format : {"html", "md", "csv", "gbench"}) {
    const std::string report = podium("report results.json --format " + format);
    for (const json& record : records)
      EXPECT_THAT(report, HasSubstr(record.at("variant").get<std::string>())) << format;
    if (format == "csv") {
      EXPECT_EQ(occurrences(report, "\n"), records.size() + 1);
    }
  }
  podium("compare results.json results.json --fail-over 5");
}

TEST_P(Released, ASuiteGivesTheSameRecordsInTheSameFiles) {
  podium("run suite.json --budget 0 --label by=release --out out");
  expect_kept(read_json("results.json").at("records"), read_json("out/results.json").at("records"),
              {"route", "true_error", "error", "error_rms", "error_bound", "checked_by", "workspace_bytes",
               "median_s", "median_interval_s", "speedup", "speedup_interval", "rank"},
              {"samples_s", "warnings"});
  for (const char* name : {"out/report.md", "out/report.html"}) EXPECT_NE(box.read(name), "") << name;
}

TEST_P(Released, AContestGoesOnFromItsLedger) {
  const std::string ledger = box.read("contest/ledger/ledger.jsonl");
  podium("contest contest --final");
  const std::string grown = box.read("contest/ledger/ledger.jsonl");
  EXPECT_THAT(grown, StartsWith(ledger));
  EXPECT_EQ(occurrences(grown, R"("event": "attempt")"), occurrences(ledger, R"("event": "attempt")"));

  // Today's times may order the teams otherwise, and set further records.
  const auto by_team = [](json board) {
    json teams;
    for (const json& team : board.at("teams")) teams[team.at("team").get<std::string>()] = team;
    board["teams"] = teams;
    return board;
  };
  const json released = by_team(read_json("leaderboard.json"));
  const json today = by_team(read_json("contest/results/leaderboard.json"));
  expect_kept(released, today,
              {"machine", "rank", "score", "speedup", "speedup_interval", "points", "reason"},
              {"records", "shared_speedup"});
  for (const json& record : released.at("records"))
    EXPECT_EQ(std::ranges::count(today.at("records"), record), 1) << record.dump();

  const std::string feedback = "feedback/" + released.at("teams").begin().key() + ".html";
  for (const std::string folder : {"contest/results/", "contest/results/final/"}) {
    for (const char* name : {"leaderboard.html", "leaderboard.md", "leaderboard.csv", "leaderboard.json",
                             "records.csv", "results.json", "rules/contest.json", feedback.c_str()}) {
      EXPECT_NE(box.read(folder + name), "") << folder << name;
    }
  }
}

TEST_P(Released, TheCHeaderHoldsAndItsProgramRuns) {
  const std::string output = succeed(R"("$PODIUM_SOURCES/tests/released/use_header.sh" . "$PODIUM_LIBRARY")");
  EXPECT_EQ(occurrences(output, "x = 2 3 -1\n"), 2) << output;
}

INSTANTIATE_TEST_SUITE_P(Files, Released, testing::Values("own", "given"),
                         [](const auto& whose) { return whose.param; });

TEST(ReleasedCommands, KeepTheirFlags) {
  std::istringstream lines(read_file(environment("PODIUM_SOURCES") + "/tests/released/flags.txt"));
  int commands = 0;
  for (std::string line; std::getline(lines, line); ++commands) {
    std::istringstream words(line);
    std::string command;
    words >> command;
    const std::string help = Sandbox().run(R"("$podium" )" + command + " --help").out;
    EXPECT_THAT(help, HasSubstr("podium " + command));
    for (std::string flag; words >> flag;)
      EXPECT_THAT(help, testing::ContainsRegex("\n +(-[-a-zA-Z]+, *)*" + flag + "[ ,\n]")) << command;
  }
  EXPECT_EQ(commands, 12);
}

TEST(ReleasedCommands, WriteWhereTheyDid) {
  Sandbox box;
  box.write("A.csv", "2.5,0\n0,4\n");
  for (const auto& [arguments, pattern] : {
           std::pair("run add --size 8 --variants sequential --budget 0", "podium-results/*/results.json"),
           std::pair("new add mine.c", "mine.c"),
           std::pair("judge mine.c --size 8 --max-flops 1e3 --budget 0 --out judged", "judged/report.html"),
           std::pair("report judged -o judged.md", "judged.md"),
           std::pair("contest --init course", "course/contest.json course/submissions"),
           std::pair("multiply A.csv A.csv -o C.npy", "C.npy"),
           std::pair("solve A.csv C.npy -o X.mtx", "X.mtx"),
           std::pair("svd X.mtx -o factors", "factors/U.npy factors/s.npy factors/Vh.npy"),
       }) {
    const Outcome outcome = box.run(std::string(R"("$podium" )") + arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << outcome;
    EXPECT_EQ(box.run(std::string("ls -d ") + pattern).status, 0) << pattern;
  }
}

}  // namespace
}  // namespace podium::driver
