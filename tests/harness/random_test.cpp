// The generator of inputs.
#include "harness/core/random.hpp"

#include <gtest/gtest.h>

#include <array>
#include <set>

namespace podium {
namespace {

constexpr int draws = 100'000;

TEST(Random, SeedStreamAndCounterEachMatter) {
  std::set<std::uint64_t> seen;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    for (std::uint64_t stream = 0; stream < 20; ++stream) {
      for (const std::uint64_t counter : {0ULL, 1ULL, 2ULL, 1ULL << 31U, 1ULL << 32U}) {
        seen.insert(RandomStream(seed, stream).bits(counter));
      }
    }
  }
  EXPECT_EQ(seen.size(), 20 * 20 * 5);
}

TEST(Random, IsUniformAndUncorrelated) {
  const RandomStream random(1, 0);
  const RandomStream other(1, 1);
  std::array<int, 20> bins{};
  double with_next = 0;
  double with_other = 0;
  for (int i = 0; i < draws; ++i) {
    const auto x = random.uniform<double>(i);
    ++bins.at(static_cast<std::size_t>((x + 1) * 10));
    with_next += x * random.uniform<double>(i + 1);
    with_other += x * other.uniform<double>(i);
  }
  for (const int count : bins) EXPECT_NEAR(count, draws / 20.0, 4 * std::sqrt(draws / 20.0));
  EXPECT_NEAR(with_next, 0, 4 * std::sqrt(draws) / 3);
  EXPECT_NEAR(with_other, 0, 4 * std::sqrt(draws) / 3);
}

TEST(Random, SmallNumbersHaveFullMantissasToo) {
  const RandomStream random(2, 0);
  int small = 0;
  int odd_floats = 0;
  int odd_doubles = 0;
  for (int i = 0; i < draws; ++i) {
    if (std::fabs(random.uniform<float>(i)) > 0.02F) continue;
    ++small;
    odd_floats += static_cast<int>(same_bits<std::uint32_t>(random.uniform<float>(i)) % 2);
    odd_doubles += static_cast<int>(same_bits<std::uint64_t>(random.uniform<double>(i)) % 2);
  }
  ASSERT_GT(small, 1000);
  EXPECT_NEAR(odd_floats, small / 2.0, small / 10.0);
  EXPECT_NEAR(odd_doubles, small / 2.0, small / 10.0);
}

TEST(Random, Tf32IsRoundedAndComplexPartsDiffer) {
  const RandomStream random(3, 0);
  for (int i = 0; i < 1000; ++i) {
    ASSERT_EQ(same_bits<std::uint32_t>(random.uniform<Tf32>(i).value) % 8192, 0);
    ASSERT_NE(random.uniform<Complex64>(i).im, random.uniform<Complex64>(i).re);
    ASSERT_NE(random.uniform<Complex64>(i).im, random.uniform<Complex64>(i + 1).re);
  }
}

}  // namespace
}  // namespace podium
