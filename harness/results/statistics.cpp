#include "harness/results/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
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

/// How many independent samples these are worth: it sums the autocorrelations of their ranks for as long as
/// those stand out from chance.
std::size_t effective_count(std::span<const double> samples, std::span<const double> sorted) {
  constexpr std::size_t fewest_to_tell = 12;
  if (samples.size() < fewest_to_tell) return samples.size();
  const auto n = static_cast<double>(samples.size());
  std::vector<double> ranks;
  ranks.reserve(samples.size());
  for (const double sample : samples) {
    const auto [first, last] = std::ranges::equal_range(sorted, sample);
    ranks.push_back(static_cast<double>((first - sorted.begin()) - (sorted.end() - last)) / n);
  }
  double inflation = 1;
  for (std::size_t lag = 1; 2 * lag < ranks.size(); ++lag) {
    const double correlation =
        3 * std::inner_product(ranks.begin() + lag, ranks.end(), ranks.begin(), 0.0) / n;
    if (correlation < (lag == 1 ? 2 : 0.5) / std::sqrt(n)) break;
    // Twice the textbook weight, since a run of a few spells understates their length.
    inflation += 4 * correlation;
  }
  return std::max<std::size_t>(2, std::lround(n / inflation));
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

  // The order statistics of that many samples, as quantiles of these.
  const std::size_t count = effective_count(samples, sorted);
  const auto size = static_cast<double>(count);
  const auto rank = static_cast<std::size_t>(std::max(1L, std::lround((size + 1) / 2 - std::sqrt(size))));
  const std::size_t outside = rank * (n + 1) / (count + 1) - 1;
  const double above = std::log(sorted[n - 1 - outside] / median);
  const double below = std::log(median / sorted[outside]);
  // With spells the median lies in one mode, and might have lain in the other.
  const double spread = count < n ? 2 * std::max(above, below) : above + below;
  return {.value = median, .log_error = spread / (2 * normal_quantile(binomial_tail(rank, count)))};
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

bool surely_tied(const Estimate& time, const Estimate& other) {
  const auto interval = (other / time).interval();
  return interval && interval->high < tie_margin && interval->low > 1 / tie_margin;
}

}  // namespace podium
