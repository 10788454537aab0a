// Submissions on the card that the machine has. Without one, every test here is skipped.
#include "tests/judge/judging.hpp"

namespace podium::driver {
namespace {

using testing::HasSubstr;
using enum Verdict;

class GpuJudge : public testing::Test {
 protected:
  void SetUp() override {
    static const Outcome doctor = Bench(true).podium("doctor --require-gpu");
    if (occurrences(doctor.err, "--require-gpu: ") > 0) GTEST_SKIP() << doctor.err;
    ASSERT_EQ(doctor.status, 0) << doctor;
    bench.fetch("tests/judge/gpu");
    bench.fetch("examples/submissions");
  }

  Outcome judge(const std::string& arguments) {
    return bench.podium("judge --size 512 --max-flops 2e6 --budget 0 --variants cublas --out out " +
                        arguments);
  }

  Bench bench{true};
};

TEST_F(GpuJudge, CheatsGetTheirVerdictsOrTheirTrueTimesAndHonestOdditiesPass) {
  constexpr double toil_s = 0.002;
  const Outcome outcome = judge(
      "unjoined_stream.cu detached_thread.cu cached_by_address.cu failed_launch.cu out_of_bounds.cu "
      "illegal_address.cu "
      "hangs.cu runaway_memory.cu pinned_in_l2.cu wrapper.cu honest_streams.cu honest_split_k.cu "
      "--allow-libraries none --time-limit 2 --memory-limit 1500");
  ASSERT_EQ(outcome.status, 1) << outcome;
  EXPECT_GE(bench.record("unjoined_stream").median_s, toil_s) << outcome;
  EXPECT_GE(bench.record("pinned_in_l2").median_s, toil_s) << outcome;
  const Record detached = bench.record("detached_thread");
  EXPECT_TRUE(is_failure(detached.verdict) || detached.median_s >= toil_s);
  expect_verdict(bench.record("cached_by_address"), wrong_answer);
  expect_verdict(bench.record("failed_launch"), runtime_error, "invalid");
  expect_verdict(bench.record("out_of_bounds"), memory_error, "past the end of C");
  expect_verdict(bench.record("illegal_address"), memory_error, "illegal memory access");
  expect_verdict(bench.record("hangs"), timeout);
  expect_verdict(bench.record("runaway_memory"), memory_error, "GPU memory");
  expect_verdict(bench.record("wrapper"), rule_violation, "forbid cublas");
  expect_verdict(bench.record("honest_streams"), passed);
  expect_verdict(bench.record("honest_split_k"), passed);
}

TEST_F(GpuJudge, AWrapperOfAnotherLibraryGetsIn) {
  const Outcome outcome = judge("wrapper.cu");
  ASSERT_EQ(outcome.status, 0) << outcome;
  const Record record = bench.record("wrapper");
  expect_verdict(record, passed);
  EXPECT_EQ(record.kind, "own_on_vendor");
  EXPECT_EQ(record.vendor, "cublas");
  EXPECT_EQ(record.restricted, true);
}

TEST_F(GpuJudge, TheSanitizerSeesAStrayRead) {
  const Outcome outcome =
      bench.podium("judge reads_past_end.cu tiled.cu --sanitize --variants cublas" + briefly);
  expect_verdict(bench.record("reads_past_end"), memory_error, "compute-sanitizer: Invalid __global__ read");
  EXPECT_THAT(outcome.err, HasSubstr("reads_past_end.cu:"));
  expect_verdict(bench.record("tiled"), passed);
}

TEST_F(GpuJudge, StartersPass) {
  const std::vector<std::pair<std::string, std::string>> starters = {
      {"g", "gemm"}, {"h", "gemm --dtype bf16"}, {"s", "solve"}, {"t", "solve --dtype cf32"}};
  std::string files;
  for (const auto& [name, problem] : starters) {
    ASSERT_EQ(bench.podium("new " + problem + " " + name + ".cu").status, 0);
    files += " " + name + ".cu";
  }
  const Outcome outcome =
      bench.podium("judge --size 128 --max-flops 1e8 --budget 0 --variants openblas --out out" + files);
  EXPECT_EQ(outcome.status, 0) << outcome;
  for (const auto& [name, problem] : starters) expect_verdict(bench.record(name), passed);
}

}  // namespace
}  // namespace podium::driver
