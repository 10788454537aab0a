// The report of someone who is tuning a kernel.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/report/formats.hpp"
#include "harness/report/headline.hpp"
#include "harness/report/scaling.hpp"
#include "harness/report/terminal.hpp"
#include "harness/results/standings.hpp"
#include "tests/report/sample_runs.hpp"

namespace podium::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Optional;
using ::testing::StartsWith;
using Runs = std::vector<Run>;

/// The GPU's ladder with one more rival, a submission.
Runs with_submission(Record record) {
  Runs runs = {sample_run()};
  runs[0].records = ladder();
  record.source = "mine.cu";
  runs[0].records.push_back(record);
  rank_records(runs[0].records, "");
  return runs;
}

TEST(Submissions, HaveTheHeadlineAndTheSummary) {
  EXPECT_THAT(
      markdown_report(Runs{contestant_run()}),
      StartsWith(
          "# Podium report\n\n"
          "**On Test CPU, the submission packed runs gemm f32 1000x1000x1000, fresh inputs, 4 threads, at "
          "80.0 GFLOP/s (40.0% of peak): 40.0× the speed of plain (95% interval 39.8 to 40.2) and 0.500× "
          "the speed of openblas (95% interval 0.498 to 0.502).**\n\n"
          "Of 24 records, 24 passed verification, 0 failed and 0 did not run.\n\n"
          "<!-- podium-summary -->\n"
          "| problem | submission | 500 | 1000 |\n"
          "|---|---|--:|--:|\n"
          "| gemm f32 | plain | 2.00 GFLOP/s (0.0125×) | 2.00 GFLOP/s (0.0125×) |\n"
          "| gemm f32 | tiled | 12.5 GFLOP/s (0.0781×) | 12.5 GFLOP/s (0.0781×) |\n"
          "| gemm f32 | packed | 80.0 GFLOP/s (0.500×) | 80.0 GFLOP/s (0.500×) |\n\n"
          "The speed of each submission by size (Test CPU, fresh inputs, 4 threads), and in brackets its "
          "ratio to openblas.\n"));
}

TEST(Submissions, LeadOnTheGpuThoughBestIsFaster) {
  const std::string markdown = markdown_report(with_submission(timed_record("mine", "own", 0.01)));
  EXPECT_THAT(markdown,
              HasSubstr("On Test GPU, the submission mine runs gemm f32 1000x1000x1000, cold cache, at "
                        "200 GFLOP/s (10.0% of peak): 10.0× the speed of openblas"));
  EXPECT_THAT(markdown, HasSubstr("| gemm f32 | mine | 200 GFLOP/s (0.200×) |"));
  EXPECT_THAT(markdown, HasSubstr("(Test GPU, cold cache), and in brackets its ratio to cublas."));
}

TEST(Submissions, LeadWhenTheyFailed) {
  const std::string markdown =
      markdown_report(with_submission(failed_record("mine", Verdict::wrong_answer, "")));
  EXPECT_THAT(markdown,
              HasSubstr("**No submission was timed: mine has the verdict wrong_answer on gemm f32"));
  EXPECT_THAT(markdown, HasSubstr("| gemm f32 | mine | wrong_answer |"));
}

TEST(Submissions, StepFromEachVersionToTheNext) {
  podium::Run run = contestant_run();
  Record worse = run.records.back();
  worse.defines = {{"TILE", "1"}};
  worse.median_s = 9;
  run.records.push_back(worse);
  EXPECT_THAT(markdown_report(Runs{run}),
              HasSubstr("| plain | 1.00 s | 2.00 GFLOP/s | 1.00% |  |  | 1.00× |\n"
                        "| tiled | 160 ms | 12.5 GFLOP/s | 6.25% | 6.25× | "
                        "\\[6.22, 6.28\\] | 6.25× |\n"
                        "| packed | 25.0 ms | 80.0 GFLOP/s | 40.0% | 6.40× | "
                        "\\[6.37, 6.43\\] | 40.0× |\n\n"));
}

TEST(ColdCache, IsSaidOnlyWhereOneWasFlushed) {
  Runs runs = {contestant_run()};
  runs[0].records.push_back(failed_record("cublas", Verdict::skipped, "no GPU"));
  for (const std::string& text : {markdown_report(runs), html_report(runs), latex_report(runs),
                                  svg_report(runs), terminal_table(runs[0].records)}) {
    EXPECT_THAT(text, Not(HasSubstr("old cache")));
    EXPECT_THAT(text, HasSubstr("fresh inputs"));
  }
  const Runs beside_a_gpu = with_submission(timed_record("mine", "cpu", 0.5));
  EXPECT_THAT(headline(Overview(beside_a_gpu)),
              StartsWith("On Test CPU, the submission mine runs gemm f32 "
                         "1000x1000x1000, fresh inputs, at 4.00 GFLOP/s: 0.200×"));
}

TEST(Scaling, RecoversTheSerialFractionFromAnyFirstCount) {
  for (const int fewest : {1, 2}) {
    Runs runs = {contestant_run()};
    std::erase_if(runs[0].records, [&](const Record& record) { return record.threads < fewest; });
    const Overview overview(runs);
    const auto curves = scaling_of(*overview.lead);
    ASSERT_EQ(curves.size(), 4);
    EXPECT_THAT(curves[0].back().serial_fraction, Optional(DoubleNear(1, 1e-9)));
    EXPECT_THAT(curves[1].back().serial_fraction, Optional(DoubleNear(0.2, 1e-9)));
    EXPECT_THAT(curves[2].back().serial_fraction, Optional(DoubleNear(0, 1e-9)));
    EXPECT_DOUBLE_EQ(curves[2].back().speedup, 4.0 / fewest);
    EXPECT_DOUBLE_EQ(curves[2].back().efficiency, 1);
    EXPECT_DOUBLE_EQ(curves[0].back().efficiency, fewest / 4.0);
    EXPECT_EQ(curves[0].front().serial_fraction, std::nullopt);
  }
}

TEST(Scaling, EndsARunOnTheTerminal) {
  EXPECT_THAT(terminal_scaling(contestant_run()),
              StartsWith("gemm f32 1000x1000x1000, fresh inputs, by threads\n"
                         "variant   threads     time  speed-up  efficiency  serial fraction\n"
                         "plain           1   1.00 s     1.00×        100%\n"
                         "plain           2   1.00 s     1.00×       50.0%           100.0%\n"));
  EXPECT_EQ(terminal_scaling(sample_run()), "");
}

TEST(Scaling, HasATableAndChartsInMarkdown) {
  const ScratchDirectory scratch;
  write_markdown_report(Runs{contestant_run()}, scratch.path() / "r.md");
  const std::string markdown = contents_of(scratch.path() / "r.md");
  EXPECT_THAT(markdown, HasSubstr("| tiled | 4 | 160 ms | 2.50× | 62.5% | 20.0% |"));
  for (const std::string chart : {"r-steps.svg", "r-threads.svg", "r-efficiency.svg", "r-roofline.svg"})
    EXPECT_THAT(markdown, HasSubstr("](" + chart + ")"));
  EXPECT_THAT(contents_of(scratch.path() / "r-threads.svg"), HasSubstr(">ideal<"));
}

}  // namespace
}  // namespace podium::testing
