// A variant's crash, exit or hang costs only its own row, and no way of ending a run leaves a worker behind.
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>

#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

using testing::HasSubstr;
using enum Verdict;

void expect_row(const Run& run, const std::string& variant, Verdict verdict, const std::string& reason) {
  const Record record = row(run, variant);
  EXPECT_EQ(record.verdict, verdict) << variant;
  EXPECT_THAT(record.reason, HasSubstr(reason)) << variant;
  EXPECT_EQ(record.median_s.has_value(), verdict == passed) << variant;
}

TEST(Isolation, ADeathCostsOneRow) {
  Sandbox box;
  const Outcome outcome = box.run(R"("$impostors" run gemm --size 16 --budget 0 --out out --variants )"
                                  "sequential,segfaults,aborts,exits,throws,crashes_late,declines,openblas");
  ASSERT_EQ(outcome.status, 1) << outcome;
  const auto run = box.results();
  EXPECT_TRUE(run.complete);
  expect_row(run, "segfaults", memory_error, "signal 11");
  expect_row(run, "aborts", runtime_error, "signal 6");
  expect_row(run, "exits", runtime_error, "exited with status 0");
  expect_row(run, "throws", runtime_error, "a bad day");
  expect_row(run, "crashes_late", memory_error, "signal 11");
  expect_row(run, "declines", unsupported, "only on Sundays");
  expect_row(run, "sequential", passed, "");
  expect_row(run, "openblas", passed, "");
  EXPECT_THAT(outcome.err, HasSubstr("5 of 8 rows failed"));
}

TEST(Isolation, AHangCostsOneRowAndTheVariantGoesOnAtTheNextSize) {
  Sandbox box;
  const Outcome outcome = box.run(R"("$impostors" run gemm --size 20,16 --budget 0 --time-limit 3 --out out )"
                                  "--variants hangs_at_20,sequential");
  ASSERT_EQ(outcome.status, 1) << outcome;
  const auto records = box.results().records;
  ASSERT_EQ(records.size(), 4);
  for (const Record& record : records) {
    const bool hung = record.variant == "hangs_at_20" && record.shape == "20x20x20";
    EXPECT_EQ(record.verdict, hung ? timeout : passed) << record.variant << " " << record.shape;
  }
}

TEST(Isolation, CheckGivesUpOnAVariantThatKeepsDying) {
  const Outcome outcome =
      Sandbox().run(R"("$impostors" check gemm --small --dtype f32 --variants segfaults,sequential)");
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("segfaults +[0-9]+ +0 +3 +[1-9]"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("sequential +[0-9]+ +[1-9][0-9]* +0 +0 "));
}

TEST(Isolation, WhatAVariantPrintsStaysOutOfTheResults) {
  const Outcome outcome = Sandbox().run(R"("$impostors" run gemm --size 16 --budget 0 --variants chatters)");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("chatter\n"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("chatter\n")));
}

/// The signal arrives while one worker is in an endless call and another is suspended.
class Ending : public testing::TestWithParam<int> {};

TEST_P(Ending, LeavesNoWorkerAndKeepsFinishedRecords) {
  const int signal = GetParam();
  Sandbox box;
  const pid_t parent =
      box.start(R"("$impostors" run gemm --size 16,20 --budget 0 --time-limit 1000 --out out )"
                "--variants openblas,hangs_at_20");
  ASSERT_TRUE(eventually([&] { return occurrences(box.errors_so_far(), "hanging") > 0; }));
  const std::vector<pid_t> workers = children_of(parent);
  ASSERT_GE(workers.size(), 2);

  kill(parent, signal);
  const Outcome outcome = box.finish();
  EXPECT_EQ(outcome.status, signal == SIGKILL ? 128 + SIGKILL : 130) << outcome;
  const auto all_gone = [&] { return std::ranges::none_of(workers, is_alive); };
  EXPECT_TRUE(signal == SIGKILL ? eventually(all_gone) : all_gone());

  const auto run = box.results();
  EXPECT_FALSE(run.complete);
  expect_row(run, "openblas", passed, "");
  expect_row(run, "hangs_at_20", passed, "");
  EXPECT_EQ(std::filesystem::exists(box.path() / "out/report.md"), signal != SIGKILL);
}

INSTANTIATE_TEST_SUITE_P(Signals, Ending, testing::Values(SIGINT, SIGTERM, SIGKILL));

TEST(Interruption, BeforeTheFirstRecordSparesAnEarlierRun) {
  Sandbox box;
  ASSERT_EQ(box.run(R"("$podium" run gemm --size 16 --budget 0 --out out)").status, 0);
  const std::string earlier = box.read("out/results.json");
  const pid_t parent = box.start(R"("$impostors" run gemm --size 20 --variants hangs_at_20 --out out)");
  ASSERT_TRUE(eventually([&] { return occurrences(box.errors_so_far(), "hanging") > 0; }));
  kill(parent, SIGINT);
  EXPECT_EQ(box.finish().status, 130);
  EXPECT_EQ(box.read("out/results.json"), earlier);
}

}  // namespace
}  // namespace podium::driver
