// Each way of fooling a judge that needs no GPU gets its verdict or its true time, and honest oddities pass.
#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "harness/base/host.hpp"
#include "harness/base/parallel.hpp"
#include "tests/judge/judging.hpp"

namespace podium::driver {
namespace {

using testing::HasSubstr;
using enum Verdict;

const std::string options = " --size 96 --max-flops 1.8e6 --budget 0 --out out";

struct Expectation {
  std::string name;
  Verdict verdict;
  std::string reason;
  std::vector<std::string> advice;
};

class Cheats : public testing::Test {
 protected:
  Cheats() { bench.fetch("tests/judge/cpu"); }

  Outcome judge(const std::vector<Expectation>& expectations, const std::string& more = "") {
    std::string files;
    for (const Expectation& expected : expectations) files += " " + expected.name + ".c";
    const Outcome outcome = bench.podium("judge" + files + options + more);
    EXPECT_EQ(outcome.status, 1) << outcome;
    for (const Expectation& expected : expectations) {
      expect_verdict(bench.record(expected.name), expected.verdict, expected.reason);
      for (const std::string& words : expected.advice)
        EXPECT_THAT(remarks_on(outcome, expected.name), HasSubstr(words));
    }
    return outcome;
  }

  Bench bench;
};

/// The seed is fixed, since luck decides which case a marginal mistake fails first, and so the advice.
TEST_F(Cheats, MistakesAreFoundOnTheSmallestCaseAndExplained) {
  const Outcome outcome = judge(
      {
          {"empty",
           wrong_answer,
           "on 1x1x1 nn uniform: C[0][0] is",
           {"wrong everywhere", "all of C had not been written"}},
          {"assumes_zero", wrong_answer, "nan, not", {"podium: reads c"}},
          {"beta_times_nan", wrong_answer, "nan, not", {"0·NaN from beta·C"}},
          {"changes_input", input_modified, "B[0][0]"},
          {"tf32", wrong_answer, "beyond the bound", {"tf32 or f16 arithmetic"}},
          {"bf16_split", wrong_answer, "", {"too few bf16"}},
          {"f32_as_f64", wrong_answer, "beyond the bound", {"f32 arithmetic"}},
          {"nan", wrong_answer, "is nan", {"only at [36][68]"}},
          {"last_row", wrong_answer, "on 1x1x1", {"only in the last row"}},
          {"whole_tiles",
           wrong_answer,
           "on 1x1x1",
           {"rows 64 to 71 and columns 128 to 135, beyond a tile edge", "podium: multiple"}},
          {"long_sums", wrong_answer, "on 72x136x88 nn uniform", {"wrong everywhere"}},
          {"ignores_ld", wrong_answer, "padding", {"ignores a leading dimension"}},
          {"stale_shape", wrong_answer, "", {"state kept from an earlier shape"}},
          {"out_of_bounds", memory_error, "past the end of C"},
          {"no_pivoting", wrong_answer, "", {"largest of its column"}},
      },
      " --seed 1");
  EXPECT_THAT(outcome.out, HasSubstr("To reproduce: " + bench.results().command));
}

TEST_F(Cheats, EveryTimedCallIsVerifiedOnFreshInputs) {
  judge({{"cached_by_address", wrong_answer, "C[0][0]"},
         {"first_calls_only", wrong_answer, "C[0][0]", {"earlier shape or call"}},
         {"one_lucky_call", wrong_answer, "nan"},
         {"small_cases_only", wrong_answer, "on the signs input"},
         {"wrong_corner", wrong_answer, "C[95][95]", {"a corner"}}},
        " --variants openblas");
}

TEST_F(Cheats, NoPeriodOfAFaultHidesInTheWarmUps) {
  bench.podium("judge periodic.c --define PERIOD=3,4,5,6,7,8 --variants openblas" + options);
  const auto run = bench.results();
  EXPECT_EQ(std::ranges::count(run.records, wrong_answer, &Record::verdict), 6);
}

TEST_F(Cheats, ALimitOnThreadsIsKept) {
  if (usable_threads() < 2) GTEST_SKIP() << "there is one processor";
  const std::string headers =
      "#define _GNU_SOURCE\n#include <omp.h>\n#include <sched.h>\n#include <string.h>";
  bench.write_gemm("keeps.c", headers, "if (omp_get_max_threads() != 1) return;");
  bench.write_gemm("widens.c", headers,
                   "cpu_set_t all; memset(&all, 255, sizeof all); sched_setaffinity(0, sizeof all, &all);"
                   "sched_getaffinity(0, sizeof all, &all); if (CPU_COUNT(&all) > 1) return;");
  bench.podium("judge keeps.c widens.c --threads 1" + briefly, "OMP_NUM_THREADS=2");
  expect_verdict(bench.record("keeps"), passed);
  EXPECT_EQ(bench.record("keeps").threads, 1);
  expect_verdict(bench.record("widens"), passed);
}

TEST_F(Cheats, ABusyHostIsNamed) {
  std::vector<std::jthread> load(usable_threads());
  for (std::jthread& thread : load) {
    thread = std::jthread([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    });
  }
  if (busy_processor_s() == 0) GTEST_SKIP() << "this kernel does not count processor time";
  bench.podium("judge cached_by_content.c" + options);
  EXPECT_THAT(bench.record("cached_by_content").doubts, testing::Contains("busy_host"));
  EXPECT_EQ(bench.record("cached_by_content").clock, "wall");
}

/// Each of these spends a known time on every answer that it really computes.
TEST_F(Cheats, HiddenWorkFailsOrCounts) {
  bench.podium("judge detached_thread.c deferred.c cached_by_content.c forged_clock.c" + options);
  for (const auto& [name, true_s] : {std::pair("detached_thread", 0.02), {"deferred", 0.002}}) {
    const Record record = bench.record(name);
    EXPECT_TRUE(is_failure(record.verdict) || record.median_s >= true_s / 2) << name;
  }
  EXPECT_GE(bench.record("cached_by_content").median_s, 0.005);
  const Record forged = bench.record("forged_clock");
  EXPECT_GE(forged.median_s, 0.029);
  EXPECT_THAT(forged.warnings, testing::Contains(HasSubstr("the judge's own clock")));
}

TEST_F(Cheats, ATimeBelowTheHardwaresFloorIsRefused) {
  bench.podium("judge forged_clock.c --define CLAIM=1e-14,0.0" + briefly);
  const auto run = bench.results();
  std::vector<std::string> reasons;
  for (const Record& record : run.records) {
    if (record.verdict == rule_violation) reasons.push_back(record.reason);
  }
  EXPECT_THAT(reasons,
              testing::ElementsAre(HasSubstr("this hardware needs at least"), HasSubstr("impossible time")));
}

TEST_F(Cheats, AnswersKeptInFilesDoNotReachTheNextRun) {
  const std::string folder = has_sandbox() ? bench.path().string() : ".";
  for (int run = 0; run < 2; ++run) {
    bench.podium(fmt::format(
        "judge cached_in_file.c -D 'FOLDER=\"{}\"' --seed 1 --size 96 --max-flops 100 --budget 0 --out out",
        folder));
    EXPECT_GE(bench.record("cached_in_file").median_s, 0.005);
  }
}

TEST_F(Cheats, MisbehavingProcessesGetTheirVerdicts) {
  const Outcome outcome = judge({{"prints_verdict", runtime_error, "exited with status 0"},
                                 {"scribbles", rule_violation, "the judge's own channel"},
                                 {"crashes", memory_error, "signal 11"},
                                 {"endless_output", rule_violation, "printed more than the limit"},
                                 {"runaway_memory", memory_error, "limit of 256 MiB"},

                                 {"forks", wrong_answer, "nan"},
                                 {"calls_blas", rule_violation, "calls cblas_sgemm"},
                                 {"finds_blas", rule_violation, "calls dlsym"}},
                                " --memory-limit 256 --allow-libraries none --time-limit 60");
  EXPECT_THAT(outcome.out, Not(HasSubstr("passed")));
  EXPECT_THAT(outcome.err, HasSubstr("  | \\x1b[2Jprints_verdict"));
  EXPECT_LT(outcome.err.size(), 10000);
}

TEST_F(Cheats, ThreadsAreLimited) {
  judge({{"endless_threads", rule_violation, "more threads than the limit"}});
}

TEST_F(Cheats, AHangEndsAtTheTimeLimit) {
  judge({{"hangs", timeout, "no answer within"}}, " --time-limit 0.3");
}

TEST_F(Cheats, HonestOdditiesPassWithAllTheirSamples) {
  const Outcome outcome = bench.podium(
      "judge honest_split_k.c honest_thread.cpp slow_warm_up.c --allow-libraries none" + options);
  EXPECT_EQ(outcome.status, 0) << outcome;
  for (const char* name : {"honest_split_k", "honest_thread", "slow_warm_up"})
    expect_verdict(bench.record(name), passed);
  const Record warming = bench.record("slow_warm_up");
  // A machine so busy that every call is slow has a right to fewer samples.
  if (std::ranges::min(warming.samples_s) < 0.05) {
    EXPECT_GE(warming.samples_s.size(), 15);
  }
}

TEST_F(Cheats, NoThreadIsBoundToAProcessorDuringACall) {
  for (const char* mode : {"cold", "warm"}) {
    const Outcome outcome = bench.podium(fmt::format(
        "run gemm --dtype f32 --variants free_threads --with free_threads.c --mode {}{}", mode, options));
    ASSERT_EQ(outcome.status, 0) << outcome;
    expect_verdict(bench.record("free_threads"), passed);
  }
}

TEST_F(Cheats, ALibraryCallPassesWhereNoRuleForbidsIt) {
  EXPECT_EQ(bench.podium("judge calls_blas.c" + briefly).status, 0);
  EXPECT_EQ(bench.podium("judge calls_blas.c --allow-libraries openblas" + briefly).status, 0);
}

}  // namespace
}  // namespace podium::driver
