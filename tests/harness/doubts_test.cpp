// The choice of a clock, and when throttling is worth a warning.
#include <gtest/gtest.h>

#include "harness/measure/sampling.hpp"
#include "harness/measure/throttling.hpp"

namespace podium {
namespace {

TEST(Clock, IsTheGateWithOrWithoutSubmissionsWhereTheDriverAllows) {
  for (const Mode mode : {Mode::cold, Mode::warm, Mode::sustained}) {
    for (const bool with_submissions : {false, true})
      EXPECT_EQ(choose_clock({.has_context_events = true}, mode, with_submissions), Clock::gate);
    EXPECT_EQ(choose_clock({}, mode, false), Clock::events);
    EXPECT_EQ(choose_clock({}, mode, true), Clock::device_wide);
  }
  EXPECT_EQ(choose_clock({.has_context_events = true}, Mode::host, false), Clock::events);
  EXPECT_EQ(choose_clock({.has_context_events = true}, Mode::host, true), Clock::device_wide);
}

/// Of 15 samples, so many are throttled and take `throttled_s`.
Rival rival(double usual_s, int throttled, double throttled_s) {
  Rival made;
  for (int i = 0; i < 15; ++i) {
    const bool held = i * 7 % 15 < throttled;
    made.measured.samples_s.push_back(held ? throttled_s : usual_s);
    made.measured.readings.push_back({.throttled = held});
  }
  return made;
}

using Doubts = std::map<Doubt, double>;

Doubts doubts_about(std::vector<Rival> rivals) {
  doubt_throttled(rivals);
  return rivals.front().measured.doubts;
}

TEST(Throttling, IsNoDoubtUnlessItMovesTheMedian) {
  EXPECT_EQ(doubts_about({rival(1, 1, 2)}), Doubts());
  EXPECT_EQ(doubts_about({rival(1, 10, 1.005)}), Doubts());
  EXPECT_EQ(doubts_about({rival(1, 10, 1.25)}), (Doubts{{Doubt::throttled_time, 1.25}}));
  EXPECT_EQ(doubts_about({rival(1, 14, 1.25)}), (Doubts{{Doubt::throttled_time, 0}}));
}

TEST(Throttling, IsADoubtAboutARankThatItDecides) {
  EXPECT_TRUE(doubts_about({rival(1, 12, 1.25), rival(1.1, 0, 0)}).contains(Doubt::throttled_rank));
  EXPECT_FALSE(doubts_about({rival(1, 12, 1.25), rival(0.9, 0, 0)}).contains(Doubt::throttled_rank));
}

}  // namespace
}  // namespace podium
