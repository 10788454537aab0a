#include "harness/results/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <vector>

namespace podium {
namespace {

constexpr double z_95 = 1.959963984540054;
constexpr double tie_margin = 1.01;

/// The chance of fewer than `count` heads in `tosses` tosses of a fair coin.
double binomial_tail(std::size_t count, std::size_t tosses) {
  double log_term = -static_cast<double>(tosses) * std::numbers::ln2;
  double sum = 0;
  for (std::size_t heads = 0; heads < count; ++heads) {
    sum += std::exp(log_term);
    log_term += std::log(static_cast<double>(tosses - heads) / static_cast<double>(heads + 1));
  }
  return sum;
}

/// The z that a standard normal variable exceeds with chance `tail` < 1/2, by Newton's method.
double normal_quantile(double tail) {
  double z = 0;
  for (int step = 0; step < 12; ++step) {
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    z += (std::erfc(z / std::numbers::sqrt2) / 2 - tail) / density;
  }
  return z;
}

}  // namespace

std::optional<Interval> Estimate::interval() const {
  if (!log_error) return std::nullopt;
  const double factor = std::exp(z_95 * *log_error);
  return Interval{.low = value / factor, .high = value * factor};
}

Estimate estimate_median(std::span<const double> samples) {
  if (samples.empty()) throw std::invalid_argument("the median of no samples");
  std::vector<double> sorted(samples.begin(), samples.end());
  std::ranges::sort(sorted);
  const std::size_t n = sorted.size();
  const double median = (sorted[(n - 1) / 2] + sorted[n / 2]) / 2;
  if (n == 1) return {.value = median, .log_error = std::nullopt};

  const auto size = static_cast<double>(n);
  const auto rank = static_cast<std::size_t>(std::max(1L, std::lround((size + 1) / 2 - std::sqrt(size))));
  const double spread = std::log(sorted[n - rank] / sorted[rank - 1]);
  return {.value = median, .log_error = spread / (2 * normal_quantile(binomial_tail(rank, n)))};
}

Estimate operator/(const Estimate& numerator, const Estimate& denominator) {
  Estimate ratio{.value = numerator.value / denominator.value, .log_error = std::nullopt};
  if (numerator.log_error && denominator.log_error) {
    ratio.log_error = std::hypot(*numerator.log_error, *denominator.log_error);
  }
  return ratio;
}

bool surely_faster(const Estimate& time, const Estimate& other) {
  const auto interval = (other / time).interval();
  return interval && interval->low > tie_margin;
}

}  // namespace podium
