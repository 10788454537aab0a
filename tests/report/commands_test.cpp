// `podium report` and `podium compare`, as a shell sees them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/base/atomic_file.hpp"
#include "harness/results/results_file.hpp"
#include "tests/report/run_program.hpp"
#include "tests/report/sample_runs.hpp"

namespace podium::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class ReportCommands : public ::testing::Test {
 protected:
  void SetUp() override {
    auto run = sample_run();
    write_results(run, file("old/results.json"));
    run.records[4] = timed_record("best", "own", *run.records[4].median_s * 1.1, 250);
    write_results(run, file("slow.json"));
    write_atomically(file("cut.json"), results_json(run).substr(0, 999));
  }

  [[nodiscard]] std::filesystem::path file(const std::string& name) const { return scratch_.path() / name; }

  [[nodiscard]] ProgramResult podium(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), PODIUM_PROGRAM);
    return run_program(arguments, scratch_.path());
  }

  void expect_refusal(const std::vector<std::string>& arguments, const std::string& cause) const {
    const ProgramResult result = podium(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(cause));
  }

 private:
  ScratchDirectory scratch_;
};

TEST_F(ReportCommands, ChooseTheFormatByOptionOrExtension) {
  EXPECT_THAT(podium({"report", "old"}).out, StartsWith("# Podium report"));
  EXPECT_THAT(podium({"report", "old", "--format", "csv"}).out, StartsWith("problem,dtype,"));
  EXPECT_EQ(podium({"report", "old", "slow.json", "-o", "site/r.html"}).status, 0);
  EXPECT_THAT(contents_of(file("site/r.html")), StartsWith("<!doctype html>"));
  EXPECT_EQ(podium({"report", "old", "--format", "md", "-o", "/dev/stdout"}).out,
            podium({"report", "old"}).out);
  EXPECT_EQ(podium({"report", "old", "-o", "r.md"}).status, 0);
  EXPECT_THAT(contents_of(file("r-ladder.svg")), StartsWith("<svg"));
}

TEST_F(ReportCommands, WriteLatexAndSvgToAFileAFolderOrStandardOutput) {
  const std::string document = podium({"report", "old", "--format", "latex"}).out;
  EXPECT_THAT(document, StartsWith("\\documentclass"));
  EXPECT_EQ(podium({"report", "old", "-o", "paper/r.tex"}).status, 0);
  EXPECT_EQ(podium({"report", "old", "--format", "latex", "-o", "paper"}).status, 0);
  EXPECT_EQ(contents_of(file("paper/r.tex")), document);
  EXPECT_EQ(contents_of(file("paper/report.tex")), document);
  EXPECT_THAT(contents_of(file("paper/r-table-time-gemm-f32.tex")), HasSubstr("\\toprule"));

  const std::string ladder = podium({"report", "old", "--format", "svg"}).out;
  EXPECT_THAT(ladder, HasSubstr("<title>Speed-up over openblas"));
  EXPECT_EQ(podium({"report", "old", "--format", "svg", "-o", "charts"}).status, 0);
  EXPECT_EQ(podium({"report", "old", "-o", "one.svg"}).status, 0);
  for (const char* name : {"charts/ladder.svg", "one.svg", "one-ladder.svg"})
    EXPECT_EQ(contents_of(file(name)), ladder);
  write_results({}, file("none.json"));
  expect_refusal({"report", "none.json", "-o", "none.svg"}, "nothing to chart");
}

TEST_F(ReportCommands, RefuseWhatTheyCannotUse) {
  expect_refusal({"report", "absent.json"}, "cannot read absent.json");
  expect_refusal({"report", "cut.json"}, "cut.json is truncated");
  expect_refusal({"report", "old", "-o", "r.pdf"}, "give --format");
  expect_refusal({"report", "old", "-o", "old/results.json"}, "would overwrite");
  expect_refusal({"compare", "old"}, "give two results files");
  expect_refusal({"compare", "old", "cut.json", "--fail-over", "5"}, "truncated");
  expect_refusal({"compare", "old", "old", "--fail-over", "nan"}, "takes a percentage");
  expect_refusal({"compare", "old", "--variants", "best"}, "takes two names");
  expect_refusal({"compare", "old", "--variants", "best,best"}, "one variant twice");
}

TEST_F(ReportCommands, FailOnARegressionOnlyWhenAsked) {
  EXPECT_EQ(podium({"compare", "old", "slow.json"}).status, 0);
  EXPECT_EQ(podium({"compare", "old", "old", "--fail-over", "0"}).status, 0);
  EXPECT_EQ(podium({"compare", "old", "slow.json", "--fail-over", "12.5%"}).status, 0);
  const ProgramResult gated = podium({"compare", "old", "slow.json", "--fail-over", "5"});
  EXPECT_EQ(gated.status, 1);
  EXPECT_THAT(gated.out, HasSubstr("FAIL: 1 row surely slower by more than 5%."));
}

TEST_F(ReportCommands, CompareTwoVariantsOfOneRun) {
  EXPECT_EQ(podium({"compare", "old", "--variants", "best,cublas", "--fail-over", "5"}).status, 0);
  EXPECT_EQ(podium({"compare", "old", "--variants", "cublas,best", "--fail-over", "5"}).status, 1);
}

}  // namespace
}  // namespace podium::testing
