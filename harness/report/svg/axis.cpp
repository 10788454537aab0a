#include "harness/report/svg/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace podium::svg {
namespace {

Tick tick_at(double value) { return {.value = value, .label = fmt::format("{:g}", value)}; }

/// Keeps the arithmetic finite whatever a results file holds.
double bounded(double value) { return std::clamp(value, 1e-30, 1e30); }

}  // namespace

Axis Axis::linear(double least, double most) {
  const double span = bounded(most - least);
  double step = std::pow(10, std::floor(std::log10(span / 6)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    if (span / step > 6) step *= factor;
  }
  const double low = step * std::floor(least / step);
  const auto steps = static_cast<int>(std::ceil((least - low + span) / step));
  Axis axis{.low = low, .high = low + (steps * step)};
  for (int i = 0; i <= steps; ++i) axis.ticks.push_back(tick_at(low + (i * step)));
  return axis;
}

Axis Axis::log(double least, double most) {
  const double padding = std::max(1.1, std::pow(bounded(most) / bounded(least), 0.03));
  Axis axis{.low = bounded(least) / padding, .high = bounded(most) * padding, .logarithmic = true};
  const double decades = std::log10(axis.high / axis.low);
  const auto stride = static_cast<int>(std::ceil(decades / 8));
  for (auto power = static_cast<int>(std::floor(std::log10(axis.low))); power <= std::log10(axis.high);
       ++power) {
    for (const double digit : {1.0, 2.0, 5.0}) {
      const double value = digit * std::pow(10, power);
      const bool wanted = digit == 1 ? power % stride == 0 : decades < 2.5;
      if (wanted && axis.low <= value && value <= axis.high) axis.ticks.push_back(tick_at(value));
    }
  }
  return axis;
}

double Axis::pixel(double value, double low_pixel, double high_pixel) const {
  value = std::clamp(value, low, high);
  const double share =
      logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return std::lerp(low_pixel, high_pixel, share);
}

}  // namespace podium::svg
