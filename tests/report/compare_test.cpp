#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "harness/base/error.hpp"
#include "harness/compare/comparison_text.hpp"
#include "harness/compare/rank_test.hpp"
#include "harness/results/standings.hpp"
#include "tests/report/sample_runs.hpp"

namespace podium::testing {
namespace {

using namespace regression;

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Samples = std::vector<double>;

Run run_of(std::vector<Record> records) { return {.records = std::move(records)}; }

std::vector<std::string> objections_to(const Run& before, const Run& after) {
  return objections(compare(match_runs(before, after), 5));
}

Change change_of(double factor) {
  const Run before = run_of({timed_record("v", "own", 1)});
  const Run after = run_of({timed_record("v", "own", factor)});
  return compare(match_runs(before, after), 5).pairs.at(0).change;
}

/// One variant at several sizes, with these times.
Run series_of(const std::string& kind, const Samples& times_s) {
  Run run;
  for (const double seconds : times_s)
    run.records.push_back(timed_record(kind, kind, seconds, static_cast<int>(run.records.size()) + 1));
  return run;
}

/// Rows of 20 log-normal samples each, the first row slowed by `factor`.
Run noisy_run(std::mt19937& random, int rows, double noise, double factor) {
  std::normal_distribution<double> normal(0, noise);
  Run run;
  for (int row = 0; row < rows; ++row) {
    Record& record = run.records.emplace_back(timed_record("v", "own", 1, row + 1));
    record.samples_s.resize(20);
    for (double& sample : record.samples_s) sample = (row == 0 ? factor : 1) * std::exp(normal(random));
    rank_records({&record, 1}, "");
  }
  return run;
}

// The expected values are those of scipy.stats.mannwhitneyu.
TEST(RankTest, IsExactForFewSamples) {
  EXPECT_DOUBLE_EQ(mann_whitney_p(Samples{1, 2, 3, 4, 5}, Samples{6, 7, 8, 9, 10}), 2.0 / 252);
  EXPECT_NEAR(mann_whitney_p(Samples{19, 22, 16, 29, 24}, Samples{20, 11, 17, 12}), 0.111111, 1e-6);
}

TEST(RankTest, AllowsForTiesAndManySamples) {
  EXPECT_NEAR(mann_whitney_p(Samples{1, 2, 2, 3, 3, 3}, Samples{3, 3, 4, 4, 5}), 0.026886, 1e-6);
  EXPECT_EQ(mann_whitney_p(Samples{1, 1}, Samples{1, 1}), 1);
  Samples low(40);
  Samples high(40);
  std::iota(low.begin(), low.end(), 0.0);
  std::iota(high.begin(), high.end(), 7.5);
  EXPECT_NEAR(mann_whitney_p(low, high), 0.008988, 1e-6);
}

TEST(RankTest, CorrectsForTheNumberOfRows) {
  EXPECT_THAT(holm_adjusted(Samples{0.04, 0.01, 0.03, 0.6}),
              ElementsAre(DoubleEq(0.09), DoubleEq(0.04), DoubleEq(0.09), DoubleEq(0.6)));
}

TEST(Compare, SaysFasterSlowerOrSame) {
  EXPECT_EQ(change_of(0.9), Change::faster);
  EXPECT_EQ(change_of(1.005), Change::same);
  EXPECT_EQ(change_of(1.03), Change::slower);
}

TEST(Compare, CallsScatteredSamplesInconclusive) {
  const auto before = run_of({timed_record("v", "own", 1)});
  auto after = run_of({timed_record("v", "own", 1.2)});
  after.records[0].samples_s = {0.7, 0.9, 1.2, 1.5, 2};
  EXPECT_EQ(compare(match_runs(before, after), 5).pairs.at(0).change, Change::inconclusive);
}

TEST(Compare, MatchesByEveryPartOfTheIdentity) {
  const auto before = run_of({timed_record("v", "own", 1)});
  for (const auto part : {&Record::problem, &Record::dtype, &Record::shape, &Record::op, &Record::mode,
                          &Record::input, &Record::variant}) {
    auto after = before;
    after.records[0].*part = "other";
    EXPECT_EQ(match_runs(before, after).size(), 2);
  }
  auto after = before;
  after.records[0].op = "";
  EXPECT_EQ(match_runs(before, after).size(), 1);
  after.records[0].defines = {{"TILE", "16"}};
  EXPECT_EQ(match_runs(before, after).size(), 2);
  after = before;
  after.records[0].threads = 2;
  EXPECT_EQ(match_runs(before, after).size(), 2);
}

TEST(Compare, LeavesUntimedRowsOutOfTheMean) {
  const Record skipped = failed_record("c", Verdict::skipped, "no GPU");
  const auto before = run_of({timed_record("a", "own", 1), timed_record("b", "own", 1), skipped});
  const auto after = run_of(
      {timed_record("a", "own", 2), timed_record("b", "own", 8), skipped, timed_record("d", "own", 99)});
  const std::string text = comparison_text(compare(match_runs(before, after), 5), {}, TextStyle::terminal);
  EXPECT_THAT(text, HasSubstr("over 2 rows timed on both sides: 4.00×"));
  EXPECT_THAT(text, HasSubstr("4 rows: 2 slower, 1 not timed, 1 only in new."));
}

TEST(Compare, PairsTwoVariantsOfOneRun) {
  const auto run = sample_run();
  const Comparison comparison = compare(match_variants(run, "cublas", run, "best"), 5, Sides::interleaved);
  EXPECT_DOUBLE_EQ(comparison.geometric_mean->value, 1.25);
  EXPECT_THAT(objections(comparison), ElementsAre("3 rows surely slower by more than 5%"));
  EXPECT_THAT([&] { match_variants(run, "cublas", run, "bets"); },
              ::testing::ThrowsMessage<UsageError>(HasSubstr("they have: best, cublas")));
}

TEST(Compare, WarnsWhenMachinesOrMethodsDiffer) {
  const auto before = sample_run();
  auto after = before;
  EXPECT_THAT(comparability_warnings(before, after), IsEmpty());
  after.machine.gpu = "Other GPU";
  after.machine.libraries.clear();
  after.records[0].mode = "warm";
  after.complete = false;
  EXPECT_THAT(comparability_warnings(before, after),
              ElementsAre("GPU differs: 'Test GPU', then 'Other GPU'", HasSubstr("openblas differs"),
                          HasSubstr("timing mode differs"), "new run: the run did not finish"));
}

TEST(Compare, WarnsAcrossDifferentClocks) {
  const auto text_for = [](const std::string& old_clock, const std::string& new_clock) {
    auto before = sample_run();
    auto after = before;
    for (Record& record : before.records) record.clock = record.kind == "cpu" ? "" : old_clock;
    for (Record& record : after.records) record.clock = record.kind == "cpu" ? "wall" : new_clock;
    return comparison_text(compare(match_runs(before, after), 5), {}, TextStyle::terminal);
  };
  EXPECT_THAT(text_for("", "gate"), HasSubstr("differs in 12 rows: an older clock, then the gate clock"));
  EXPECT_THAT(text_for("events", "device_wide"), HasSubstr("the events clock, then the device_wide clock"));
  EXPECT_THAT(text_for("gate", "gate"), ::testing::Not(HasSubstr("warning")));
  EXPECT_THAT(text_for("", "events"), ::testing::Not(HasSubstr("warning")));
}

TEST(Compare, SaysWhenItCouldNotEstimateTheDrift) {
  const auto text_for = [](const podium::Run& run, Sides sides) {
    return comparison_text(compare(match_runs(run, run), 5, sides), {}, TextStyle::terminal);
  };
  const std::string text = text_for(series_of("cpu", {1, 1}), Sides::separate_runs);
  EXPECT_THAT(text, HasSubstr("the CPU's drift between the runs could not be estimated"));
  EXPECT_THAT(text, ::testing::Not(HasSubstr("GPU")));
  EXPECT_THAT(text_for(series_of("own", {1, 1, 1}), Sides::separate_runs), HasSubstr("the GPU's drift"));
  EXPECT_THAT(text_for(series_of("cpu", {1, 1, 1}), Sides::separate_runs),
              ::testing::Not(HasSubstr("drift")));
  EXPECT_THAT(text_for(series_of("cpu", {1, 1}), Sides::interleaved), ::testing::Not(HasSubstr("drift")));
}

TEST(Compare, ShowsUserTextAsText) {
  const auto before = hostile_run();
  auto after = before;
  after.records[0].verdict = Verdict::runtime_error;
  after.records[0].reason = hostile_text;
  const Comparison comparison = compare(match_runs(before, after), 5);
  const auto warnings = comparability_warnings(before, after);
  EXPECT_EQ(comparison_text(comparison, warnings, TextStyle::terminal).find_first_of("\x1b\xff"),
            std::string::npos);
  EXPECT_EQ(comparison_text(comparison, warnings, TextStyle::markdown).find('<'), std::string::npos);
}

TEST(Gate, ToleratesASlowdownUpToItsLimit) {
  const auto before = run_of({timed_record("v", "own", 1)});
  EXPECT_THAT(objections_to(before, run_of({timed_record("v", "own", 1.04)})), IsEmpty());
  EXPECT_THAT(objections_to(before, run_of({timed_record("v", "own", 1.06)})),
              ElementsAre(HasSubstr("slower")));
}

TEST(Gate, FailsOnALostPassOrAMissingRow) {
  const auto before = sample_run();
  for (const Verdict verdict : {Verdict::wrong_answer, Verdict::skipped}) {
    auto after = before;
    after.records[0].verdict = verdict;
    after.records.pop_back();
    EXPECT_THAT(objections_to(before, after),
                ElementsAre("1 row no longer passing", "1 row missing from the new side"));
    EXPECT_THAT(objections_to(after, before), IsEmpty());
  }
}

TEST(Gate, NeverPassesWithoutHavingMeasured) {
  const auto skipped = run_of({failed_record("v", Verdict::skipped, "no GPU")});
  EXPECT_THAT(objections_to({}, {}), ElementsAre("no row was timed on both sides"));
  EXPECT_THAT(objections_to(skipped, skipped), ElementsAre("no row was timed on both sides"));
  auto once = run_of({timed_record("v", "own", 1)});
  once.records[0].samples_s = {1};
  EXPECT_THAT(objections_to(once, podium::Run(once)), ElementsAre("1 row with too few samples to judge"));
}

TEST(Gate, CatchesOneSlowRowAmongManyWithFewSamples) {
  podium::Run before;
  for (int n = 1; n <= 200; ++n) {
    before.records.push_back(timed_record("v", "own", 1, n));
    before.records.back().samples_s = {0.999, 1, 1.001};
  }
  auto after = before;
  after.records[7].samples_s = {1.099, 1.1, 1.101};
  after.records[7].median_s = 1.1;
  EXPECT_THAT(objections_to(before, after), ElementsAre("1 row surely slower by more than 5%"));
}

TEST(Gate, AllowsForDriftThatUnchangedCodeReveals) {
  const auto before = series_of("cpu", {1, 1, 1, 1, 1});
  const auto after = series_of("cpu", {1.3, 0.8, 1.1, 0.95, 1.5});
  const Comparison comparison = compare(match_runs(before, after), 5);
  EXPECT_THAT(objections(comparison), IsEmpty());
  EXPECT_EQ(comparison.pairs.back().change, Change::inconclusive);
  EXPECT_THAT(comparison_text(comparison, {}, TextStyle::terminal), HasSubstr("the CPU's speed drifted"));
}

TEST(Gate, TakesNoSubmissionForUnchangedCode) {
  const auto before = series_of("cpu", {1, 1, 1, 1, 1});
  auto after = series_of("cpu", {1.3, 0.8, 1.1, 0.95, 1.5});
  for (Record& record : after.records) record.source = "mine.c";
  EXPECT_THAT(objections_to(before, after), ElementsAre(HasSubstr("3 rows")));
}

TEST(Gate, TakesNoSlowdownForDrift) {
  const auto before = series_of("vendor", {1, 1, 1, 1});
  EXPECT_THAT(objections_to(before, series_of("vendor", {1.1, 1.1, 1.1, 1.1})),
              ElementsAre(HasSubstr("4 rows")));
  EXPECT_THAT(objections_to(before, series_of("vendor", {1, 1, 1.1, 1})), ElementsAre(HasSubstr("1 row")));
  EXPECT_THAT(objections_to(series_of("own", {1, 1, 1, 1}), series_of("own", {1.1, 1.5, 2, 3})),
              ElementsAre(HasSubstr("4 rows")));
}

TEST(Gate, LetsNoNoisyCpuExcuseTheGpu) {
  auto before = series_of("cpu", {1, 1, 1, 1, 1});
  auto after = series_of("cpu", {1.3, 0.8, 1.1, 0.95, 1.5});
  before.records.push_back(timed_record("best", "own", 1));
  after.records.push_back(timed_record("best", "own", 1.1));
  EXPECT_THAT(objections_to(before, after), ElementsAre(HasSubstr("1 row")));
}

TEST(Gate, WantsTheFastestSampleSlowedTooInSeparateRuns) {
  const auto before = run_of({timed_record("v", "own", 1)});
  auto after = run_of({timed_record("v", "own", 1.5)});
  after.records[0].samples_s.front() = 1;
  EXPECT_THAT(objections_to(before, after), IsEmpty());
  EXPECT_THAT(objections(compare(match_runs(before, after), 5, Sides::interleaved)),
              ElementsAre(HasSubstr("1 row")));
}

TEST(Gate, TellsNoiseFromASlowdown) {
  std::mt19937 random(1);
  int false_alarms = 0;
  int caught = 0;
  for (int trial = 0; trial < 200; ++trial) {
    false_alarms +=
        objections_to(noisy_run(random, 30, 0.1, 1), noisy_run(random, 30, 0.1, 1)).empty() ? 0 : 1;
    caught += objections_to(noisy_run(random, 30, 0.01, 1), noisy_run(random, 30, 0.01, 1.1)).empty() ? 0 : 1;
  }
  EXPECT_LE(false_alarms, 2);
  EXPECT_GE(caught, 198);
}

}  // namespace
}  // namespace podium::testing
