// Ranks, ties and points, and the formats that show them.
#include "harness/contest/scoring.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "harness/contest/grades.hpp"
#include "harness/contest/leaderboard.hpp"
#include "harness/contest/records.hpp"
#include "harness/results/standings.hpp"

namespace podium::contest {
namespace {

using testing::HasSubstr;
using testing::Not;

Cell passed(double speedup, double log_error = 0.001, int attempts = 1) {
  const Estimate estimate{speedup, log_error};
  return {.attempts = attempts,
          .outcome = {.verdict = Verdict::passed,
                      .time_s = 1 / speedup,
                      .speedup = estimate,
                      .merit = {estimate, estimate}}};
}

Cell wrong() { return {.attempts = 1, .outcome = {.verdict = Verdict::wrong_answer}}; }

Standing team(const std::string& name, std::vector<Cell> cells) {
  return {.team = name, .cells = std::move(cells)};
}

Board scored(std::vector<Standing> standings, const Scoring& scoring = {.method = Scoring::Method::points}) {
  Board board{.scoring = scoring, .standings = std::move(standings)};
  for (std::size_t i = 0; i < board.standings.front().cells.size(); ++i)
    board.problems.push_back({std::string(1, static_cast<char>('A' + i))});
  score(board);
  return board;
}

const Standing& find(const Board& board, const std::string& name) {
  return *std::ranges::find(board.standings, name, &Standing::team);
}

TEST(Points, FollowTheFormula) {
  const std::vector teams = {team("slow", {passed(0.5)}), team("wrong", {wrong()}),
                             team("half", {passed(21)}), team("best", {passed(41)})};
  const Board board = scored(teams);
  EXPECT_EQ(board.standings.front().team, "best");
  EXPECT_DOUBLE_EQ(*find(board, "best").score, 15);
  EXPECT_DOUBLE_EQ(*find(board, "half").score, 7.5);
  EXPECT_EQ(find(board, "slow").score, 0);
  EXPECT_EQ(find(board, "slow").rank, 3);
  EXPECT_EQ(find(board, "wrong").score, 0);
  EXPECT_EQ(find(board, "wrong").rank, std::nullopt);
  EXPECT_DOUBLE_EQ(*find(scored(teams, {.method = Scoring::Method::points, .cap = 20}), "half").score, 10);

  EXPECT_DOUBLE_EQ(contest_points(3, 5, 15), 2);
  EXPECT_EQ(contest_points(1, 1, 15), 0);
}

TEST(Points, ASkipIsNotAZero) {
  EXPECT_EQ(scored({team("waiting", {Cell{.attempts = 1}})}).standings.front().score, std::nullopt);
}

TEST(Points, EachAttemptAfterTheTenthCostsOne) {
  const Board board = scored({team("ten", {passed(41, 0.001, 10)}), team("twelve", {passed(21, 0.001, 12)}),
                              team("many", {passed(2, 0.001, 50)})});
  EXPECT_DOUBLE_EQ(*find(board, "ten").score, 15);
  EXPECT_DOUBLE_EQ(*find(board, "twelve").score, 5.5);
  EXPECT_EQ(find(board, "many").score, 0);
}

TEST(Points, TiesShareThem) {
  const Board board = scored({team("a", {passed(5.02)}), team("b", {passed(5)}), team("c", {passed(3)})});
  EXPECT_EQ(find(board, "a").rank, 1);
  EXPECT_EQ(find(board, "b").rank, 1);
  EXPECT_EQ(find(board, "c").rank, 3);
  EXPECT_DOUBLE_EQ(*find(board, "a").score, std::sqrt(5.02 * 5) - 1);
  EXPECT_EQ(find(board, "a").score, find(board, "b").score);
  EXPECT_EQ(rank_text(board, find(board, "b")), "1=");
}

TEST(Points, ATieGivesNoneBelowTheBaseline) {
  const Board board = scored({team("above", {passed(1.25, 1)}), team("below", {passed(0.9, 1)})});
  EXPECT_EQ(find(board, "above").score, 0.25);
  EXPECT_EQ(find(board, "below").score, 0);
}

TEST(Points, AnErraticEntryGainsNothingByItsNoise) {
  const Board board =
      scored({team("first", {passed(10)}), team("second", {passed(9)}), team("erratic", {passed(5, 1)})});
  EXPECT_DOUBLE_EQ(*find(board, "first").score, 9);
  EXPECT_EQ(find(board, "erratic").rank, 2);
}

TEST(Points, ADisqualifiedTeamDoesNotSetTheScale) {
  Standing cheat = team("cheat", {passed(1000)});
  cheat.facts.disqualified = "copied";
  const Board board = scored({cheat, team("honest", {passed(4)})});
  EXPECT_DOUBLE_EQ(*board.standings.front().score, 3);
  EXPECT_EQ(board.standings.back().rank, std::nullopt);
  EXPECT_EQ(board.standings.back().score, std::nullopt);
}

TEST(Points, TeamsAtZeroAreOrderedBySpeed) {
  const Board board = scored({team("a", {passed(0.2)}), team("b", {passed(0.8)}), team("c", {passed(3)})});
  EXPECT_EQ(find(board, "b").rank, 2);
  EXPECT_EQ(find(board, "a").rank, 3);
  EXPECT_EQ(board.standings.back().team, "a");
}

TEST(Marks, AddUpAreWeightedAndShrinkWithLateness) {
  const Rules rules =
      parse_rules(R"({"name": "Final Score", "teams": {"absent": {"id": [5, 6]}, "gone": {"withdrawn": true}},
    "problems": {"problem": "gemm", "public": 8, "weight": 2, "peak_gflops": 50, "marks": [{"marks": 1},
    {"time_ms": 4, "marks": 2}, {"speedup": 3, "marks": 4}, {"percent_of_peak": 20, "marks": 8}]}})",
                  "rules");
  const auto cell = [](double speedup, double time_s, double gflops, double late_percent = 0) {
    Cell made = passed(speedup);
    made.public_time_s = time_s;
    made.outcome.rate = {gflops * 1e9};
    made.lateness.percent = late_percent;
    return made;
  };
  Board board{.name = rules.name,
              .scoring = rules.scoring,
              .problems = {{.marking = rules.problems[0].marking}},
              .standings = {team("=right", {cell(2.9, 0.0041, 9.9)}), team("all", {cell(3, 0.004, 10)}),
                            team("late", {cell(3, 1, 1, 25)}), team("wrong", {wrong()}),
                            team("waiting", {Cell{.attempts = 1}})}};
  score(board);
  EXPECT_EQ(grades_csv(board, rules),
            "Student,ID,Section,\"Final score\"\nPoints Possible,,,30.00\n'=right,,,2.00\nabsent,5,,0.00\n"
            "absent,6,,0.00\nall,,,30.00\nlate,,,7.50\nwaiting,,,\nwrong,,,0.00\n");
}

TEST(Lateness, GoesByDaysExtensionsAndCanvassMark) {
  using By = Dating::By;
  const Rules rules =
      parse_rules(R"({"problems": {"problem": "gemm", "public": 8}, "deadline": "2020-01-01T00:00Z",
    "late": {"percent_per_day": 15, "days": 2, "flat_percent": 40},
    "teams": {"ill": {"extension": "2020-01-05T00:00Z"}, "dated": {"submitted": "2020-01-01T03:00Z"}}})",
                  "rules");
  const auto percent = [&](const std::string& name, int hours, By by = By::file) {
    return lateness_of(name, {*rules.deadline + std::chrono::hours(hours), by}, rules).percent;
  };
  EXPECT_EQ(percent("t", 0), 0);
  EXPECT_EQ(percent("t", 24), 15);
  EXPECT_EQ(percent("t", 25, By::claim), 30);
  EXPECT_EQ(percent("t", 49), 100);
  EXPECT_EQ(percent("ill", 96), 0);
  EXPECT_EQ(percent("ill", 97), 15);
  EXPECT_EQ(percent("t", 999, By::late), 40);
  EXPECT_EQ(percent("dated", 999, By::late), 15);
  EXPECT_EQ(percent("dated", 999, By::on_time), 0);
  EXPECT_EQ(percent("t", 999, By::nothing), 0);
}

TEST(Geomean, TakesWeightsAndLateness) {
  Board board{.problems = {{.marking = {.weight = 2}}, {}},
              .standings = {team("t", {passed(16), passed(1)})}};
  board.standings[0].cells[0].lateness.percent = 50;
  score(board);
  EXPECT_NEAR(*board.standings[0].score, 4, 1e-12);
}

TEST(Geomean, MoreProblemsSolvedComeFirst) {
  const Board board = scored({team("one", {passed(100), wrong()}), team("both", {passed(2), passed(8)}),
                              team("same", {passed(8), passed(2)})},
                             {});
  EXPECT_DOUBLE_EQ(*find(board, "both").score, 4);
  EXPECT_EQ(find(board, "both").rank, 1);
  EXPECT_EQ(find(board, "same").rank, 1);
  EXPECT_EQ(find(board, "one").rank, 3);
}

Record timed(const std::string& name, std::vector<double> samples) {
  return {.variant = name, .verdict = Verdict::passed, .samples_s = std::move(samples)};
}

TEST(Outcome, SlowCallsBuyNoTie) {
  std::vector records = {timed("base", {9, 9, 9, 9, 9}), timed("steady", {1, 1, 1, 1, 1}),
                         timed("dawdling", {2, 2, 2, 900, 900}), timed("noisy", {0.8, 1.1, 1.2, 1.3, 1.8})};
  rank_records(records, "base");
  const auto merit = [&](const char* name) { return outcome_of(records, name, Timed::together).merit; };
  EXPECT_TRUE(surely_ahead(merit("steady"), merit("dawdling")));
  EXPECT_FALSE(surely_ahead(merit("steady"), merit("noisy")));
}

TEST(Outcome, ANoisyBaselineBlursOnlyEntriesThatWereTimedApart) {
  std::vector records = {timed("base", {5, 8, 10, 12, 20}), timed("x", {1, 1, 1, 1, 1}),
                         timed("y", {1.1, 1.1, 1.1, 1.1, 1.1})};
  rank_records(records, "base");
  const auto ahead = [&](Timed how) {
    return surely_ahead(outcome_of(records, "x", how).merit, outcome_of(records, "y", how).merit);
  };
  EXPECT_DOUBLE_EQ(outcome_of(records, "x", Timed::apart).speedup.value, 10);
  EXPECT_TRUE(ahead(Timed::together));
  EXPECT_FALSE(ahead(Timed::apart));
}

TEST(Records, GoBackToTheEarlierHolderOnDisqualification) {
  const std::vector<Holder> history = {{.task = "t", .machine = "m", .team = "old"},
                                       {.task = "t", .machine = "m", .team = "new"},
                                       {.task = "t", .machine = "other", .team = "old"}};
  EXPECT_EQ(standing_records(history, {}).size(), 2);
  EXPECT_EQ(standing_records(history, {}).front().team, "new");
  EXPECT_EQ(standing_records(history, {.teams = {{"new", {.disqualified = "copied"}}}}).front().team, "old");
}

TEST(Formats, NamesStayText) {
  const std::string name = "=1+1 <script>é|*x*\x1b[31m,\"";
  Standing standing = team(name, {passed(2)});
  standing.facts.affiliation = standing.cells[0].counted.file = name;
  Board board = scored({standing});
  board.name = name;
  board.records = {{.team = name}};
  const Document document = leaderboard_document(board);

  EXPECT_THAT(as_html(document), Not(HasSubstr("<script")));
  EXPECT_THAT(as_html(document), HasSubstr("=1+1 &lt;script&gt;é|*x*"));
  EXPECT_THAT(as_markdown(document), HasSubstr(R"(| =1+1 &lt;script&gt;é\|\*x\*)"));
  EXPECT_THAT(as_terminal_text(document), Not(HasSubstr("\x1b")));
  for (const std::string& csv : {leaderboard_csv(board), records_csv(board)}) {
    EXPECT_THAT(csv, HasSubstr(R"(,"'=1+1 <script>é|*x*\x1b[31m,""",)"));
    EXPECT_THAT(csv, Not(HasSubstr("\"=")));
  }
  EXPECT_EQ(parse_json(leaderboard_json(board), "board").at("teams").items()[0].at("team").string(), name);
}

}  // namespace
}  // namespace podium::contest
