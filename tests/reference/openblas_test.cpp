// The warning that OpenBLAS runs kernels for an older CPU.
#include "reference/openblas.hpp"

#include <gmock/gmock.h>

namespace podium {
namespace {

using testing::HasSubstr;

TEST(CoreMismatch, NamesTheUnusedUnitAndTheRemedy) {
  EXPECT_THAT(core_mismatch("Prescott", true, true),
              AllOf(HasSubstr("Prescott"), HasSubstr("AVX-512"), HasSubstr("newer OpenBLAS")));
  EXPECT_THAT(core_mismatch("Sandybridge", true, false), HasSubstr("AVX2"));
  EXPECT_THAT(core_mismatch("Zen", true, true), HasSubstr("AVX-512"));
}

TEST(CoreMismatch, IsSilentWhereTheKernelsFit) {
  for (const char* core : {"SkylakeX", "Cooperlake", "SAPPHIRERAPIDS"})
    EXPECT_EQ(core_mismatch(core, true, true), "");
  for (const char* core : {"Haswell", "Zen"}) EXPECT_EQ(core_mismatch(core, true, false), "");
  for (const char* core : {"Nehalem", "neoversen1"}) EXPECT_EQ(core_mismatch(core, false, false), "");
}

}  // namespace
}  // namespace podium
