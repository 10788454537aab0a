// `podium new`, `podium judge` and `podium run --with`, as their users meet them.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tests/judge/judging.hpp"

namespace podium::driver {
namespace {

using testing::HasSubstr;
using enum Verdict;

TEST(New, StartersPassInBothHostLanguages) {
  Bench bench;
  const std::vector<std::pair<std::string, std::string>> starters = {
      {"g.c", "gemm"}, {"h.cpp", "gemm --dtype cf64"}, {"s.c", "solve --dtype cf32"}, {"t.cpp", "solve"}};
  std::string files;
  for (const auto& [file, problem] : starters) {
    ASSERT_EQ(bench.podium(fmt::format("new {} {}", problem, file)).status, 0);
    files += " " + file;
  }
  const Outcome outcome = bench.podium("judge --size 24 --max-flops 2e6 --budget 0 --out out" + files);
  ASSERT_EQ(outcome.status, 0) << outcome;
  for (const char* name : {"g", "h", "s", "t"}) {
    const Record record = bench.record(name);
    expect_verdict(record, passed);
    EXPECT_EQ(record.baseline, "openblas");
    EXPECT_EQ(record.restricted, false);
    EXPECT_EQ(record.sandboxed, has_sandbox());
  }
  EXPECT_EQ(bench.record("h").dtype, "cf64");
  EXPECT_EQ(bench.record("t").problem, "solve");
}

TEST(New, ACudaStarterCompilesAndIsSkippedWithoutACard) {
  Bench bench;
  ASSERT_EQ(bench.podium("new gemm mine.cu").status, 0);
  const Outcome outcome = bench.podium("judge mine.cu" + briefly);
  EXPECT_EQ(outcome.status, 0) << outcome;
  const Record record = bench.record("mine");
  expect_verdict(record, skipped);
  if (occurrences(record.reason, "nvcc") > 0) GTEST_SKIP() << record.reason;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("kernel multiply has [1-9][0-9]* registers"));
}

TEST(Advice, DoesNotBlameTilesForOtherMistakes) {
  Bench bench;
  bench.write_gemm("mixed_up.c", "", "ldc = lda;");
  bench.write_gemm("needs_k.c", "", "if (k == 0) return;");
  const Outcome outcome =
      bench.podium("judge mixed_up.c needs_k.c --max-flops 1e5 --budget 0 --size 8 --out out");
  EXPECT_TRUE(is_failure(bench.record("mixed_up").verdict));
  EXPECT_EQ(occurrences(outcome.out, "whole tiles"), 0) << outcome;
  EXPECT_EQ(occurrences(remarks_on(outcome, "needs_k"), "a size of zero"), 1) << outcome;
}

TEST(Usage, BadArgumentsAreRefusedAndNothingIsLost) {
  Bench bench;
  bench.write_gemm("old/gemm.c");
  bench.write_gemm("new/gemm.c");
  bench.write_gemm("sequential.c");
  bench.write("notes.txt", "mine");
  const std::string before = bench.read("old/gemm.c");
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"new gemm old/gemm.c", "exists already"},
      {"new gemm x.rs", ".cu"},
      {"new nothing x.c", "unknown problem"},
      {"new solve x.c --dtype f16", "unknown solve type"},
      {"new gemm x.c --dtype bf16", "void gemm_bf16(const void* a"},
      {"judge absent.c", "cannot read absent.c"},
      {"judge notes.txt", "is not a .cu"},
      {"judge old/gemm.c new/gemm.c", "NAME=FILE"},
      {"judge =old/gemm.c", "needs a printable name"},
      {"judge old/gemm.c --define TILE", "NAME=VALUE"},
      {"judge old/gemm.c --define A=1,1", "repeats a value"},
      {"judge old/gemm.c --define A=1 --define A=2", "repeats a name"},
      {"judge old/gemm.c --define A=1,", "empty value"},
      {"judge old/gemm.c --declare loose", "no declaration"},
      {"judge old/gemm.c --allow-libraries mkl", "unknown library"},
      {"judge old/gemm.c -I absent", "cannot use absent"},
      {"judge old/gemm.c --size 0", "bad size"},
      {"run gemm --define A=1", "--with"},
      {"run gemm --with sequential.c", "built-in variant named 'sequential'"},
      {"run solve --with old/gemm.c", "exports gemm_f32"},
  };
  for (const auto& [arguments, message] : refusals) {
    const Outcome outcome = bench.podium(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
  }
  EXPECT_EQ(bench.read("old/gemm.c"), before);
  EXPECT_FALSE(std::filesystem::exists(bench.path() / "podium-results"));
}

TEST(With, NamesTellTwoFilesApartInEveryMode) {
  Bench bench;
  bench.write_gemm("old/gemm.c");
  bench.write_gemm("new/gemm.c", "// Another.");
  const Outcome outcome = bench.podium(
      "run gemm --with old=old/gemm.c new=new/gemm.c --variants old,new --baseline old --mode "
      "cold,warm,host" +
      briefly);
  ASSERT_EQ(outcome.status, 0) << outcome;
  const auto records = bench.results().records;
  ASSERT_EQ(records.size(), 6);
  EXPECT_NE(records[0].source_sha256, records[1].source_sha256);
  for (const Record& record : records) {
    expect_verdict(record, passed);
    EXPECT_EQ(record.baseline, "old");
    EXPECT_EQ(record.source, record.variant + "/gemm.c");
  }
}

TEST(With, EachCombinationOfDefinesIsAVariantAndTheWinnerIsNamed) {
  Bench bench;
  bench.write_gemm("tuned.c", "#include <unistd.h>", "if (SKIP) return; usleep(m == 8 ? PAUSE : 0);");
  const Outcome outcome = bench.podium(
      "run gemm --variants openblas --with tuned.c --define PAUSE=60000,0 --define SKIP=0,1" + briefly);
  EXPECT_EQ(outcome.status, 1) << outcome;
  std::set<std::map<std::string, std::string>> combinations;
  for (const Record& record : bench.results().records) {
    if (record.variant != "tuned") continue;
    combinations.insert(record.defines);
    EXPECT_EQ(record.verdict, record.defines.at("SKIP") == "1" ? wrong_answer : passed);
  }
  EXPECT_EQ(combinations.size(), 4);
  EXPECT_THAT(outcome.out, HasSubstr("Winner: tuned[PAUSE=0,SKIP=0]"));
}

TEST(With, ManySubmissionsRunInHeatsThatShareAnAnchor) {
  Bench bench;
  bench.write_gemm("many.c");
  const Outcome outcome = bench.podium(
      "run gemm --variants openblas --with many.c --define A=1,2,3,4,5,6 --define B=1,2,3 --cflag=-O0" +
      briefly);
  ASSERT_EQ(outcome.status, 0) << outcome;
  const auto records = bench.results().records;
  ASSERT_EQ(records.size(), 19);
  std::map<int, std::set<double>> anchors;
  for (const Record& record : records) {
    expect_verdict(record, passed);
    anchors[record.heat.value()].insert(record.anchor_s.value());
  }
  ASSERT_GE(anchors.size(), 2);
  for (const auto& [heat, times] : anchors) EXPECT_EQ(times.size(), 1);
  EXPECT_EQ(*anchors.at(1).begin(), records.front().median_s);
}

}  // namespace
}  // namespace podium::driver
