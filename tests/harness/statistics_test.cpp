// Medians, their intervals and ties, on simulated times.
#include "harness/results/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "harness/core/random.hpp"

namespace podium {
namespace {

constexpr int experiments = 4000;

/// Times with a floor and a long tail, as real ones have, whose median is exactly `median`.
Estimate measure(double median, int samples, std::uint64_t stream) {
  const RandomStream random(1, stream);
  std::vector<double> times(samples);
  for (int i = 0; i < samples; ++i) {
    const double delay = -std::log2(std::fabs(random.uniform<double>(i)));
    times[i] = median * (0.95 + 0.05 * delay);
  }
  return estimate_median(times);
}

template <class Event>
double frequency(const Event& event) {
  int count = 0;
  for (int experiment = 0; experiment < experiments; ++experiment) count += event(experiment) ? 1 : 0;
  return static_cast<double>(count) / experiments;
}

bool covers(const Estimate& estimate, double truth) {
  return estimate.interval()->low <= truth && truth <= estimate.interval()->high;
}

TEST(Statistics, TheMedianIgnoresOrderAndOutliers) {
  EXPECT_EQ(estimate_median(std::vector{9e9, 1.0, 2.0}).value, 2);
  EXPECT_EQ(estimate_median(std::vector{4.0, 1.0, 9e9, 2.0}).value, 3);
  EXPECT_THROW(estimate_median({}), std::invalid_argument);
}

TEST(Statistics, OneSampleHasNoIntervalAndBeatsNobody) {
  const Estimate once = estimate_median(std::vector{1.0});
  EXPECT_FALSE(once.interval());
  EXPECT_FALSE(surely_faster(once, measure(100, 15, 0)));
}

TEST(Statistics, IntervalsCoverTheTruthAbout95TimesIn100) {
  for (const int samples : {5, 15, 40, 200}) {
    EXPECT_NEAR(frequency([&](int i) { return covers(measure(2, samples, i), 2); }), 0.95, 0.035) << samples;
    EXPECT_NEAR(
        frequency([&](int i) { return covers(measure(6, samples, 2 * i) / measure(2, 15, 2 * i + 1), 3); }),
        0.95, 0.035)
        << samples;
  }
}

TEST(Statistics, EqualRivalsTieAndUnequalOnesDoNot) {
  const auto wins = [](double other) {
    return frequency(
        [=](int i) { return surely_faster(measure(1, 15, 2 * i), measure(other, 15, 2 * i + 1)); });
  };
  EXPECT_LT(wins(1), 0.025);
  EXPECT_GT(wins(1.25), 0.99);
}

/// Each rival is half as slow again in spells of its own, which last about ten samples. A 95%
/// interval may err to one side 2.5 times in 100.
TEST(Statistics, SlowSpellsDoNotSetEqualRivalsApart) {
  const auto in_spells = [](std::uint64_t stream) {
    const RandomStream random(2, stream);
    std::vector<double> times(100);
    bool slow = random.bits(1000) % 2 == 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
      slow = slow != (random.bits(2 * i) % 10 == 0);
      times[i] = (slow ? 1.5 : 1) * (1 + 0.02 * random.uniform<double>(2 * i + 1));
    }
    return estimate_median(times);
  };
  EXPECT_LT(frequency([&](int i) { return surely_faster(in_spells(2 * i), in_spells(2 * i + 1)); }), 0.03);
}

TEST(Statistics, OnePercentIsATieHoweverPreciseTheTimes) {
  const auto exactly = [](double time) { return estimate_median(std::vector(15, time)); };
  EXPECT_FALSE(surely_faster(exactly(1), exactly(1.009)));
  EXPECT_TRUE(surely_faster(exactly(1), exactly(1.011)));
  EXPECT_FALSE(surely_faster(exactly(1.011), exactly(1)));
}

}  // namespace
}  // namespace podium
