#include "harness/measure/throttling.hpp"

#include <array>

#include "harness/results/statistics.hpp"

namespace podium {
namespace {

constexpr std::size_t fewest_samples = 3;
constexpr double harmless = 1.01;

struct Split {
  Rival* rival;
  Estimate all;
  double unthrottled_s;  ///< The median of those samples.
  bool throttled = false;
};

Split split(Rival& rival) {
  Measurements& measured = rival.measured;
  std::array<std::vector<double>, 2> samples;
  auto& [free, held] = samples;
  for (std::size_t i = 0; i < measured.readings.size(); ++i)
    (measured.readings[i].throttled ? held : free).push_back(measured.samples_s[i]);
  const Estimate all = estimate_median(measured.samples_s);
  if (held.empty()) return {&rival, all, all.value};
  if (free.size() < fewest_samples) {
    measured.doubts[Doubt::throttled_time] = 0;
    return {&rival, all, all.value};
  }
  const Estimate unthrottled = estimate_median(free);
  if (all.value > harmless * unthrottled.value && surely_faster(unthrottled, estimate_median(held)))
    measured.doubts[Doubt::throttled_time] = all.value / unthrottled.value;
  return {&rival, all, unthrottled.value, true};
}

}  // namespace

void doubt_throttled(std::span<Rival> rivals) {
  std::vector<Split> splits;
  for (Rival& rival : rivals) {
    if (rival.alive() && !rival.measured.readings.empty()) splits.push_back(split(rival));
  }
  for (const Split& behind : splits) {
    for (const Split& ahead : splits) {
      if (behind.throttled && surely_faster(ahead.all, behind.all) &&
          behind.unthrottled_s <= ahead.unthrottled_s)
        behind.rival->measured.doubts[Doubt::throttled_rank] = 0;
    }
  }
}

}  // namespace podium
