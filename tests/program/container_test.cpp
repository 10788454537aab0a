// The program on a small machine. Bubblewrap shows it control groups of the test's own making.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

using testing::HasSubstr;

class Container : public testing::Test {
 protected:
  void SetUp() override {
    box.run("mkdir -p groups/cpu groups/memory");
    if (box.run(inside + "true").status != 0) GTEST_SKIP() << "bubblewrap is not usable";
    box.write("groups/cpu.max", "150000 100000");
    box.write("groups/cpu/cpu.cfs_quota_us", "150000");
    box.write("groups/cpu/cpu.cfs_period_us", "100000");
    for (const char* limit : {"memory.max", "memory/memory.limit_in_bytes"})
      box.write(std::string("groups/") + limit, "1073741824");
    for (const char* use : {"memory.current", "memory/memory.usage_in_bytes"})
      box.write(std::string("groups/") + use, "805306368");
  }

  Outcome podium(const std::string& arguments) { return box.run(inside + R"("$podium" )" + arguments); }

  const std::string inside =
      "env -u OMP_NUM_THREADS PODIUM_CACHE_DIR=cache bwrap --dev-bind / / --bind groups /sys/fs/cgroup ";
  Sandbox box;
};

TEST_F(Container, DoctorShowsTheQuotaAndWhatIsLeftOfTheMemory) {
  const Outcome outcome = podium("doctor");
  EXPECT_THAT(outcome.out, HasSubstr(", 1 thread under a CPU quota\n"));
  EXPECT_THAT(outcome.out, HasSubstr("256 MiB available"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("OpenBLAS .*, 1 thread"));
}

TEST_F(Container, ASubmissionsThreadsFollowTheQuota) {
  box.write("counts.c", R"(#include <omp.h>
    void add_f32(const float* a, const float* b, float* c, long m, long n, long ld) {
      for (long i = 0; i < m; ++i)
        for (long j = 0; j < n; ++j) c[i * ld + j] = (float)omp_get_max_threads() * a[i * ld + j] + b[i * ld + j];
    })");
  const Outcome outcome = podium("judge counts.c --no-sandbox --size 16 --budget 0.01 --out out");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(box.results().machine.cpu_threads, 1);
}

TEST_F(Container, ASuiteLeavesOutWhatDoesNotFitButASizeThatIsAskedForIsRefused) {
  box.write("suite.json",
            R"({"benchmarks": [{"problem": "gemm", "size": [4096, 16], "variants": "openblas"}]})");
  const Outcome outcome = podium("run suite.json --budget 0.01 --out out");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("Skipped: gemm f32 4096x4096x4096 needs .* 256 MiB is available"));
  EXPECT_EQ(row(box.results(), "openblas").verdict, Verdict::passed);
  EXPECT_EQ(podium("run suite.json --size 4096,16").status, 2);

  box.write("suite.json", R"({"benchmarks": [{"problem": "gemm", "size": 4096}]})");
  EXPECT_EQ(podium("run suite.json").status, 2);
}

}  // namespace
}  // namespace podium::driver
