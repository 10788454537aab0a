#include "harness/report/formats.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "harness/report/markdown_text.hpp"
#include "harness/report/run_reports.hpp"
#include "harness/report/terminal.hpp"
#include "harness/results/standings.hpp"
#include "tests/report/sample_runs.hpp"

namespace podium::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;
using Runs = std::vector<Run>;
using CsvRow = std::map<std::string, std::string>;

std::vector<CsvRow> parse_csv(const std::string& text) {
  std::vector<std::vector<std::string>> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    auto& cells = lines.emplace_back(1);
    bool quoted = false;
    for (const char c : line) {
      quoted = quoted != (c == '"');
      if (c == ',' && !quoted)
        cells.emplace_back();
      else if (c != '"')
        cells.back() += c;
    }
  }
  std::vector<CsvRow> rows(lines.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    EXPECT_EQ(lines[row + 1].size(), lines[0].size());
    for (std::size_t i = 0; i < lines[0].size(); ++i) rows[row][lines[0][i]] = lines[row + 1].at(i);
  }
  return rows;
}

std::vector<std::string> files_in(const std::filesystem::path& directory) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(directory))
    names.push_back(entry.path().filename());
  return names;
}

TEST(Reports, ShowBandwidthTrueErrorAndRestrictions) {
  podium::Run run = sample_run();
  for (Record& record : run.records) {
    record.rate_in_bytes = true;
    record.bytes = 5e9;
    if (record.variant != "best") continue;
    record.true_error = 0.625;
    record.restricted = true;
  }
  const Runs runs = {run};
  const std::string markdown = markdown_report(runs);
  for (const char* expected : {"2000 GB/s", "| GB/s |", "true error", "0.625", "restricted"})
    EXPECT_THAT(markdown, HasSubstr(expected));
  EXPECT_THAT(markdown, Not(HasSubstr("GFLOP/s")));
  for (const CsvRow& row : parse_csv(csv_report(runs))) {
    EXPECT_EQ(row.at("true_error"), row.at("variant") == "best" ? "0.625" : "");
    EXPECT_NEAR(std::stod(row.at("gb_per_s")) * std::stod(row.at("median_s")), 5, 1e-9);
  }
}

TEST(Markdown, LeadsWithTheHeadlineAndTheSummary) {
  EXPECT_THAT(markdown_report(Runs{sample_run()}),
              ::testing::StartsWith(
                  "# Podium report\n\n"
                  "**On Test GPU, the variant best runs gemm f32 1000x1000x1000, cold cache, at 800 GFLOP/s: "
                  "40.0× the speed of openblas (95% interval 39.8 to 40.2; 18.2× with transfers) and 0.800× "
                  "the speed of cublas (95% interval 0.797 to 0.803).**\n\n"
                  "Of 18 records, 18 passed verification, 0 failed and 0 did not run.\n\n"
                  "<!-- podium-summary -->\n"
                  "| problem | 250 | 500 | 1000 |\n"
                  "|---|--:|--:|--:|\n"
                  "| gemm f32 | 400 GFLOP/s (0.800×) | 566 GFLOP/s (0.800×) | 800 GFLOP/s (0.800×) |\n\n"
                  "The speed of best by size (Test GPU, cold cache), and in brackets its ratio to cublas.\n"
                  "<!-- /podium-summary -->\n"));
}

TEST(Markdown, KeepsTheTypesOfAProblemTogetherInTheSummary) {
  auto run = sample_run();
  for (const auto& [problem, dtype] : {std::pair("add", "f32"), std::pair("gemm", "f64")}) {
    run.records.push_back(timed_record("best", "own", 0.01));
    run.records.back().problem = problem;
    run.records.back().dtype = dtype;
  }
  EXPECT_THAT(markdown_report(Runs{run}),
              ::testing::ContainsRegex("gemm f32 [|].*gemm f64 [|].*add f32 [|]"));
}

TEST(Markdown, LetsNoVariantStandInForAFailedBest) {
  auto run = sample_run();
  run.records[4] = failed_record("best", Verdict::wrong_answer, "off by one", 250);
  EXPECT_THAT(markdown_report(Runs{run}), HasSubstr("| gemm f32 | wrong_answer | 566 GFLOP/s"));
}

TEST(Markdown, PrefersATimeMeasuredHostToHost) {
  auto run = sample_run();
  run.records.push_back(timed_record("best", "own", 0.01));
  run.records.back().mode = "host";
  EXPECT_THAT(markdown_report(Runs{run}), HasSubstr("10.0× with transfers"));
  EXPECT_THAT(markdown_report(Runs{run}), HasSubstr("timed host to host"));
}

TEST(Markdown, EscapesMarkupAndNothingElse) {
  EXPECT_EQ(markdown_text("shared_tiled 1.5× (a-b)"), "shared_tiled 1.5× (a-b)");
  EXPECT_EQ(markdown_text("# _a_ *b* [c](d) <e>|`f`\n&"),
            R"(\# \_a\_ \*b\* \[c\](d) &lt;e&gt;\|\`f\` &amp;)");
  EXPECT_EQ(markdown_text("1. http://a"), R"(1\. http\://a)");
  EXPECT_EQ(markdown_code_block("```\nx"), "``````\n```\nx\n``````\n");
}

TEST(RunReports, PutWarningsBesideTheFigures) {
  const ScratchDirectory scratch;
  auto run = sample_run();
  run.warnings = {"OpenBLAS runs its Prescott kernels"};
  run.records.back().throttled_samples = 5;
  write_run_reports(run, scratch.path());
  EXPECT_THAT(files_in(scratch.path()), UnorderedElementsAre("report.html", "report.md", "report-ladder.svg",
                                                             "report-throughput-gemm-f32.svg"));
  for (const std::string& file : files_in(scratch.path())) {
    EXPECT_THAT(contents_of(scratch.path() / file), HasSubstr("Prescott")) << file;
    EXPECT_THAT(contents_of(scratch.path() / file), HasSubstr("cublas: the card throttled in 5 of 9"))
        << file;
  }
  EXPECT_THAT(contents_of(scratch.path() / "report.md"), HasSubstr("800 GFLOP/s (0.800×) † |"));
}

TEST(RunReports, WriteNoMoreThanTwelveCharts) {
  const ScratchDirectory scratch;
  podium::Run run;
  for (int type = 0; type < 20; ++type) {
    for (Record record : sample_run().records) {
      record.dtype = "../" + std::to_string(type);
      run.records.push_back(record);
    }
  }
  write_run_reports(run, scratch.path());
  EXPECT_EQ(files_in(scratch.path()).size(), 12 + 2);
}

TEST(RunReports, KeepUserTextOutOfTheMarkup) {
  const ScratchDirectory scratch;
  write_run_reports(hostile_run(), scratch.path());
  for (const std::string& file : files_in(scratch.path())) {
    std::istringstream text(contents_of(scratch.path() / file));
    bool in_code_block = false;
    for (std::string line; std::getline(text, line);) {
      in_code_block = in_code_block != line.starts_with("```");
      ASSERT_EQ(line.find_first_of("\x1b\xff"), std::string::npos) << file << ": " << line;
      ASSERT_TRUE(in_code_block || line.find("<img") == std::string::npos) << file << ": " << line;
    }
  }
}

TEST(History, ChartsRunsInTheOrderTheyStarted) {
  const ScratchDirectory scratch;
  Runs runs = {sample_run(), sample_run()};
  runs[0].started = "2026-02-01T12:00:00Z";
  runs[0].labels = {{"pr", "late"}};
  runs[1].labels = {{"pr", "early"}};
  write_markdown_report(runs, scratch.path() / "nightly.md");
  EXPECT_THAT(contents_of(scratch.path() / "nightly-history.svg"),
              ::testing::ContainsRegex("\\(1\\) pr=early.*\\(2\\) pr=late"));
  EXPECT_THAT(contents_of(scratch.path() / "nightly.md"), HasSubstr("Of 18 records"));
}

TEST(Csv, HoldsEveryFigureExactly) {
  const podium::Run run{.machine = sample_run().machine, .records = ladder(777)};
  const Record& best = run.records[4];
  const CsvRow row = parse_csv(csv_report(Runs{run})).at(1);
  EXPECT_EQ(row.at("variant"), "best");
  EXPECT_EQ(std::stod(row.at("median_s")), best.median_s);
  EXPECT_EQ(std::stod(row.at("speedup")), best.speedup);
  EXPECT_EQ(std::stod(row.at("speedup_low")), best.speedup_interval->low);
  EXPECT_EQ(row.at("with_transfers_basis"), "summed");
  EXPECT_DOUBLE_EQ(std::stod(row.at("share_of_limit")), best.flops / *best.median_s / 2e12);
}

TEST(Csv, CarriesTheThreadsAndTheClock) {
  podium::Run run{.records = {timed_record("v", "own", 0.02)}};
  run.records[0].threads = 4;
  run.records[0].clock = "gate";
  run.records[0].host_s = 2.5e-6;
  const CsvRow row = parse_csv(csv_report(Runs{run})).at(0);
  EXPECT_EQ(row.at("threads"), "4");
  EXPECT_EQ(row.at("clock"), "gate");
  EXPECT_EQ(std::stod(row.at("host_s")), 2.5e-6);
}

TEST(Csv, TakesTheMemoryCeilingWhereItIsLower) {
  const podium::Run run{.machine = {.copy_bytes_per_s = 1.2e9}, .records = {timed_record("v", "own", 0.02)}};
  EXPECT_DOUBLE_EQ(std::stod(parse_csv(csv_report(Runs{run})).at(0).at("share_of_limit")), 0.5);
}

TEST(Csv, StartsNoCellWithAFormula) {
  for (const std::string name : {"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"}) {
    const podium::Run run{.records = {failed_record(name, Verdict::timeout, name + ",\"\n=2")}};
    const CsvRow row = parse_csv(csv_report(Runs{run})).at(0);
    EXPECT_EQ(row.at("variant").front(), '\'') << name;
    EXPECT_EQ(row.at("reason").front(), '\'') << name;
    EXPECT_EQ(row.at("median_s"), "");
  }
}

TEST(Gbench, HasARepetitionForEachSampleAndNoTimeForAFailure) {
  const podium::Run run{
      .records = {timed_record("v", "own", 0.002), failed_record("w", Verdict::timeout, "slow")}};
  const auto report = nlohmann::json::parse(gbench_report(Runs{run}));
  const auto& benchmarks = report.at("benchmarks");
  ASSERT_EQ(benchmarks.size(), 9 + 1);
  EXPECT_EQ(benchmarks[0].at("name"), "gemm/f32/1000x1000x1000/cold/v");
  EXPECT_EQ(benchmarks[0].at("real_time"), run.records[0].samples_s[0] * 1e9);
  EXPECT_EQ(benchmarks[9].at("aggregate_name"), "median");
  EXPECT_EQ(benchmarks[9].at("real_time"), 2e6);
  EXPECT_EQ(report.at("not_timed").at("gemm/f32/1000x1000x1000/cold/w"), "timeout: slow");
}

TEST(AllFormats, RoundAlike) {
  podium::Run run{
      .records = {timed_record("openblas", "cpu", 0.1234567), timed_record("best", "own", 0.0026549)}};
  rank_records(run.records, "");
  for (const std::string& text :
       {terminal_table(run.records), markdown_report(Runs{run}), html_report(Runs{run})}) {
    for (const char* figure : {"2.65 ms", "123 ms", "46.5×", "46.3, 46.7", "21.8×"})
      EXPECT_THAT(text, HasSubstr(figure));
  }
}

TEST(AllFormats, SayWhenNothingWasTimed) {
  for (const auto& records : {std::vector<Record>{}, {failed_record("v", Verdict::skipped, "no GPU")}}) {
    const Runs runs = {{.complete = false, .records = records}};
    for (const std::string& text : {markdown_report(runs), html_report(runs)}) {
      EXPECT_THAT(text, HasSubstr("Nothing was timed."));
      EXPECT_THAT(text, HasSubstr("the run did not finish"));
      EXPECT_THAT(text, Not(HasSubstr("podium-summary")));
    }
    EXPECT_EQ(parse_csv(csv_report(runs)).size(), records.size());
    EXPECT_EQ(nlohmann::json::parse(gbench_report(runs)).at("benchmarks").size(), 0);
  }
}

}  // namespace
}  // namespace podium::testing
