// Takes every fixed tiling of podium-tilings through `check`.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

TEST(Tilings, EachPassesCheck) {
  Sandbox box(true);
  const Outcome doctor = box.run(R"("$podium" doctor --require-gpu)");
  if (occurrences(doctor.err, "--require-gpu: ") > 0) GTEST_SKIP() << doctor.err;

  std::string command = R"("$podium" check gemm --require-gpu)";
  std::istringstream listing(box.run(R"("$podium" list gemm)").out);
  for (std::string line; std::getline(listing, line);) {
    if (line.ends_with("a fixed tiling")) command += " --variants " + line.substr(2, line.find(' ', 2) - 2);
  }
  ASSERT_THAT(command, testing::HasSubstr("--variants dmma_tile0"));
  const Outcome outcome = box.run(command);
  EXPECT_EQ(outcome.status, 0) << outcome;
}

}  // namespace
}  // namespace podium::driver
