// Medians, ratios of medians and their 95% intervals. No distribution is assumed, and nothing is random.
#pragma once

#include <optional>
#include <span>

namespace podium {

struct Interval {
  double low = 0;
  double high = 0;
  bool operator==(const Interval&) const = default;
};

/// A positive quantity and the standard error of its logarithm, which one sample cannot give.
struct Estimate {
  double value = 0;
  std::optional<double> log_error;

  [[nodiscard]] std::optional<Interval> interval() const;
};

/// The median of positive samples, in the order taken. Its error comes from two order statistics (Price and
/// Bonett's method). Samples that come in slow and fast spells count as fewer.
Estimate estimate_median(std::span<const double> samples);

Estimate operator/(const Estimate& numerator, const Estimate& denominator);

/// Whether the interval of other / time lies wholly above 1.01. Two times tie when neither is surely faster.
bool surely_faster(const Estimate& time, const Estimate& other);

/// Whether that interval, and its inverse, lie wholly below 1.01.
bool surely_tied(const Estimate& time, const Estimate& other);

}  // namespace podium
