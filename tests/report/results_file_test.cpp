#include "harness/results/results_file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "harness/base/atomic_file.hpp"
#include "harness/base/error.hpp"
#include "tests/report/sample_runs.hpp"

namespace podium::testing {
namespace {

using ::testing::HasSubstr;
namespace fs = std::filesystem;

std::string complaint_about(std::string_view text) {
  try {
    parse_results(text, "r.json");
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

std::string with_record(const std::string& members) {
  return R"({"schema": 1, "records": [{"problem": "gemm", "dtype": "f32", "shape": "1x1x1", "variant": "v", )" +
         members + "}]}";
}

TEST(ResultsFile, ReadsBackExactlyWhatWasWritten) {
  const ScratchDirectory scratch;
  auto run = sample_run();
  run.seed = (1ULL << 53U) - 1;
  run.labels = {{"branch", "größe"}};
  run.records[0].defines = {{"TILE", "16"}};
  write_results(run, scratch.path() / "results.json");

  const auto read = read_results(scratch.path());
  EXPECT_EQ(read.seed, run.seed);
  EXPECT_EQ(read.labels, run.labels);
  EXPECT_EQ(read.records[0].samples_s, run.records[0].samples_s);
  EXPECT_EQ(read.records[0].speedup_interval, run.records[0].speedup_interval);
  EXPECT_EQ(results_json(read), results_json(run));
}

TEST(ResultsFile, StaysValidWithNonFiniteNumbersAndBrokenText) {
  podium::Run run{.records = {failed_record("v", Verdict::wrong_answer, "a\xff\xc0\x80\"\\\n\x01")}};
  run.records[0].error = std::numeric_limits<double>::quiet_NaN();
  run.records[0].error_rms = std::numeric_limits<double>::infinity();
  const Record read = parse_results(results_json(run), "").records.at(0);
  EXPECT_EQ(read.reason, "a\uFFFD\uFFFD\uFFFD\"\\\n\x01");
  EXPECT_EQ(read.error, std::nullopt);
}

TEST(ResultsFile, AlwaysNamesTheGpuAndTheCommit) {
  EXPECT_THAT(results_json({}), HasSubstr(R"("gpu": "")"));
  EXPECT_THAT(results_json({}), HasSubstr(R"("commit": "")"));
  EXPECT_THAT(results_json({}), HasSubstr(R"("records": [])"));
}

TEST(ResultsFile, NeedsFewFieldsAndIgnoresUnknownOnes) {
  const auto run =
      parse_results(with_record(R"("verdict": "passed", "samples_s": [1, 2, 4], "rank": 1.0, "x": {})"), "");
  EXPECT_EQ(run.records.at(0).median_s, 2.0);
  EXPECT_EQ(run.records.at(0).rank, 1);
  EXPECT_EQ(run.records.at(0).mode, "cold");
}

TEST(ResultsFile, CallsEveryPrefixTruncated) {
  const std::string text = results_json({.records = {timed_record("größe", "own", 1e-5)}});
  for (std::size_t size = 1; size + 1 < text.size(); ++size) {
    ASSERT_THAT(complaint_about(text.substr(0, size)), HasSubstr("r.json is truncated")) << size;
  }
}

TEST(ResultsFile, NamesWhatAForeignFileIs) {
  EXPECT_THAT(complaint_about(" \n"), HasSubstr("is empty"));
  EXPECT_THAT(complaint_about("a,b\n1,2\n"), HasSubstr("not a Podium results file"));
  EXPECT_THAT(complaint_about(R"({"name": "x"})"), HasSubstr("no \"schema\""));
  EXPECT_THAT(complaint_about(R"({"schema": 1})"), HasSubstr("no \"records\""));
  EXPECT_THAT(complaint_about(R"({"context": {}, "benchmarks": []})"), HasSubstr("Google Benchmark"));
  EXPECT_THAT(complaint_about("\x1F\x8B"), HasSubstr("gunzip"));
  EXPECT_THAT(complaint_about("{\n\"schema\" 1}"), HasSubstr("line 2"));
  EXPECT_THAT(complaint_about(R"({"schema": 2, "records": 0})"), HasSubstr("has schema 2"));
}

TEST(ResultsFile, NamesABadField) {
  EXPECT_THAT(complaint_about(with_record(R"("verdict": "passed", "samples_s": [1, "2"])")),
              HasSubstr(R"(r.json: records[0].samples_s[1] is "2", but must be a number)"));
  EXPECT_THAT(complaint_about(with_record(R"("verdict": "ok")")), HasSubstr("one of passed, wrong_answer"));
  EXPECT_THAT(complaint_about(with_record(R"("median_s": 1)")), HasSubstr("records[0] has no \"verdict\""));
  EXPECT_THAT(complaint_about(with_record(R"("verdict": "passed", "median_s": 0)")), HasSubstr("zero"));
}

TEST(AtomicFile, ReplacesThroughALinkAndLeavesNothingElse) {
  const ScratchDirectory scratch;
  write_atomically(scratch.path() / "new/file", "first");
  fs::create_symlink("new/file", scratch.path() / "link");
  write_atomically(scratch.path() / "link", "second");
  EXPECT_EQ(contents_of(scratch.path() / "new/file"), "second");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path() / "new"), {}), 1);
}

TEST(AtomicFile, KeepsPermissions) {
  const ScratchDirectory scratch;
  const fs::path file = scratch.path() / "file";
  constexpr fs::perms mine = fs::perms::owner_read | fs::perms::owner_write;
  write_atomically(file, "first");
  fs::permissions(file, mine);
  write_atomically(file, "second");
  EXPECT_EQ(fs::status(file).permissions(), mine);
}

TEST(AtomicFile, RefusesAPathThatCannotBeAFile) {
  const ScratchDirectory scratch;
  write_atomically(scratch.path() / "directory/file", "kept");
  EXPECT_THROW(write_atomically(scratch.path() / "directory", ""), UsageError);
  EXPECT_THROW(write_atomically(scratch.path() / "directory/file/below", ""), UsageError);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

}  // namespace
}  // namespace podium::testing
