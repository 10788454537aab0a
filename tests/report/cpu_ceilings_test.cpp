#include "harness/measure/cpu_ceilings.hpp"

#include <gtest/gtest.h>

#include "tests/report/sample_runs.hpp"

namespace podium::testing {
namespace {

Record measured(const std::string& kind, const std::string& dtype, std::optional<int> threads) {
  Record record = timed_record("v", kind, 1);
  record.dtype = dtype;
  record.threads = threads;
  add_cpu_ceilings(record);
  return record;
}

TEST(CpuCeilings, OfARecordAreTheMachinesForItsType) {
  Machine machine;
  add_cpu_ceilings(machine);
  EXPECT_TRUE(machine.peak_flops.empty());
  for (const auto& [dtype, unit] : {std::pair("f32", "cpu_f32"), {"bf16", "cpu_f32"}, {"cf64", "cpu_f64"}}) {
    const Record record = measured("cpu", dtype, std::nullopt);
    EXPECT_EQ(record.ceiling, unit);
    EXPECT_EQ(record.peak_flops, machine.cpu_peak_flops.at(unit));
    EXPECT_EQ(record.peak_bytes_per_s, machine.cpu_bytes_per_s);
  }
  // More threads than processors cannot do more.
  EXPECT_EQ(measured("cpu", "f32", 1 << 20).peak_flops, machine.cpu_peak_flops.at("cpu_f32"));
}

// No load makes a core look faster than it is, but a loop that the compiler removed would.
TEST(CpuCeilings, OfOneThreadAreWithinWhatACoreCanDo) {
  const Record record = measured("cpu", "f32", 1);
  EXPECT_GT(record.peak_flops, 0);
  EXPECT_LT(record.peak_flops, 6e11);
  EXPECT_GT(record.peak_bytes_per_s, 0);
  EXPECT_LT(record.peak_bytes_per_s, 4e11);
}

TEST(CpuCeilings, LeaveAGpuRecordAlone) {
  const Record record = measured("own", "f32", 1);
  EXPECT_EQ(record.ceiling, "f32");
  EXPECT_EQ(record.peak_bytes_per_s, std::nullopt);
}

}  // namespace
}  // namespace podium::testing
