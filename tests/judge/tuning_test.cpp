// Sweeps: --where, macros in declarations, and --tune.
#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "harness/results/results_file.hpp"
#include "tests/judge/judging.hpp"

namespace podium::driver {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum Verdict;

TEST(Where, ChoosesThePointsAndEachHasItsOwnDeclarations) {
  Bench bench;
  bench.write_gemm("tiles.c", "// podium: multiple m=T*U n=W\n#define W (T / 2)",
                   "if (m % (T * U) != 0 || n % W != 0) return;");
  const Outcome outcome =
      bench.podium("judge tiles.c --define T=2,4,8 -DU=2 --where 'T*U <= 8' --check-only" + briefly);
  ASSERT_EQ(outcome.status, 0) << outcome;
  const auto records = bench.results().records;
  ASSERT_EQ(records.size(), 2);
  EXPECT_THAT(records[0].declarations, ElementsAre("multiple m=4 n=1"));
  EXPECT_THAT(records[1].declarations, ElementsAre("multiple m=8 n=2"));
}

TEST(Where, BadSweepsAreRefusedAtOnce) {
  Bench bench;
  bench.write_gemm("k.c");
  const auto grid = [](int macros) {
    std::string defines;
    for (int i = 0; i < macros; ++i) defines += fmt::format(" --define M{}=0,1,2,3", i);
    return defines;
  };
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {grid(6), "more than 1024 combinations"},
      {grid(7) + " --tune", "more than 4096 combinations"},
      {grid(10) + " --where 0", "more than 1000000 combinations"},
      {grid(1) + " --where 'M0 > 3'", "leaves no combination"},
      {grid(1) + " --where 'M1 > 3'", "'M1' is neither"},
      {grid(1) + " --where '8 % M0'", "divides by zero"},
      {"--tune", "--define"},
      {grid(1) + " --tune --check-only", "excludes"},
  };
  for (const auto& [arguments, message] : refusals) {
    const Outcome outcome = bench.podium("judge k.c " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(bench.path() / "cache"));
}

/// Point 0 does not compile and 1 does not start. 2 is wrong at once, and 3 only on awkward cases.
void write_flawed_points(const Bench& bench) {
  bench.write_gemm("k.c", "#include <stdlib.h>\n_Static_assert(P != 0, \"no room\");",
                   "if (P == 1) abort(); if (P == 2 || (P == 3 && m == 1)) --k;");
}

TEST(Tune, LeavesOutWhatDoesNotBuildOrStartAndLetsNoWrongPointWin) {
  Bench bench;
  write_flawed_points(bench);
  const Outcome clean = bench.podium("judge k.c --tune --define P=0,1,4" + briefly);
  EXPECT_EQ(clean.status, 0) << clean;
  EXPECT_THAT(clean.out, HasSubstr("1 screened, 2 left out, 0 failed; 1 finalist passed"));
  EXPECT_THAT(clean.out, HasSubstr("Winner: k[P=4]"));
  EXPECT_EQ(bench.record("k").rank.has_value(), true);

  const Outcome flawed = bench.podium("judge k.c --tune --define P=2,3,4" + briefly);
  EXPECT_EQ(flawed.status, 1);
  EXPECT_THAT(flawed.out, HasSubstr("1 screened (1 in an earlier run), 0 left out, 2 failed"));
  EXPECT_THAT(flawed.out, HasSubstr("Winner: k[P=4]"));
  EXPECT_EQ(std::ranges::count(bench.results().records, wrong_answer, &Record::verdict), 2);

  const Outcome none = bench.podium("judge k.c --tune --define P=0" + briefly);
  EXPECT_EQ(none.status, 1);
  expect_verdict(bench.record("k"), compile_error, "no room");
}

/// At each size two points sleep, and so are not among the eight finalists.
TEST(Tune, NarrowsDownForEachShapeAndResumes) {
  Bench bench;
  const std::string pause = "if (m == n && n == k && (m == 7 ? P > 7 : m == 9 && P < 2)) usleep(60000);";
  bench.write_gemm("k.c", "#include <unistd.h>", pause);
  const std::string command =
      "judge k.c --tune --define P=0,1,2,3,4,5,6,7,8,9 --size 7,9 --max-flops 100 --budget 0 --cflag=-O0 "
      "--out out";
  const pid_t first = bench.start(R"(env PODIUM_CACHE_DIR="$PWD/cache" "$podium" )" + command);
  ASSERT_TRUE(eventually(
      [&] { return std::filesystem::exists(bench.path() / "out/sweep-k-gemm-f32-7x7x7-cold.svg"); }));
  kill(first, SIGINT);
  const Outcome interrupted = bench.finish();
  EXPECT_EQ(interrupted.status, 130);

  const Outcome outcome = bench.podium(command);
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("7x7x7, fresh inputs: 10 screened (10 in an earlier run)"));
  EXPECT_EQ(occurrences(outcome.out, "Winner: "), 2);
  std::map<std::string, std::string> finalists;
  for (const Record& record : bench.results().records) {
    if (record.variant == "k" && record.median_s) finalists[record.shape] += record.defines.at("P");
  }
  for (auto& [shape, points] : finalists) std::ranges::sort(points);
  EXPECT_THAT(finalists, ElementsAre(testing::Pair("7x7x7", "01234567"), testing::Pair("9x9x9", "23456789")));
  const auto sweep = read_results(bench.path() / "out/sweep.json");
  EXPECT_EQ(std::ranges::count(sweep.records, skipped, &Record::verdict), 20);
  EXPECT_THAT(bench.read("out/sweep-k-gemm-f32-9x9x9-cold.svg"), HasSubstr(">P=9<"));

  bench.write_gemm("k.c", "// Changed.");
  EXPECT_EQ(
      occurrences(
          bench
              .podium(
                  "judge k.c --tune --define P=0 --size 7 --max-flops 100 --budget 0 --cflag=-O0 --out out")
              .out,
          "earlier run"),
      0);
}

}  // namespace
}  // namespace podium::driver
