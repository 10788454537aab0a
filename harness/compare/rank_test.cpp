#include "harness/compare/rank_test.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace podium::regression {
namespace {

/// Up to this many pairs of samples, the counts in exact_lower_tail() fit a double without rounding.
constexpr std::size_t most_exact_pairs = 625;

/// The chance that U <= u. The orderings with each U are counted by a Gaussian binomial's coefficients.
double exact_lower_tail(std::size_t u, std::size_t m, std::size_t n) {
  std::vector<double> counts(u + 1);
  counts.front() = 1;
  double orderings = 1;
  for (std::size_t i = 1; i <= m; ++i) {
    for (std::size_t k = u; k >= n + i; --k) counts[k] -= counts[k - n - i];
    for (std::size_t k = i; k <= u; ++k) counts[k] += counts[k - i];
    orderings *= static_cast<double>(n + i) / static_cast<double>(i);
  }
  return std::reduce(counts.begin(), counts.end()) / orderings;
}

}  // namespace

double mann_whitney_p(std::span<const double> one, std::span<const double> other) {
  if (one.empty() || other.empty()) return 1;
  std::vector<double> pooled(one.begin(), one.end());
  pooled.insert(pooled.end(), other.begin(), other.end());
  std::ranges::sort(pooled);

  double rank_sum = 0;
  for (const double sample : one) {
    const auto equal = std::ranges::equal_range(pooled, sample);
    rank_sum +=
        static_cast<double>(equal.begin() - pooled.begin()) + (static_cast<double>(equal.size() + 1) / 2);
  }
  double ties = 0;
  for (const double sample : pooled) ties += std::pow(std::ranges::equal_range(pooled, sample).size(), 2) - 1;

  const auto m = static_cast<double>(one.size());
  const auto n = static_cast<double>(other.size());
  const double u = rank_sum - (m * (m + 1) / 2);
  const double lower_u = std::min(u, (m * n) - u);
  if (ties == 0 && one.size() * other.size() <= most_exact_pairs) {
    return std::min(1.0, 2 * exact_lower_tail(static_cast<std::size_t>(lower_u), one.size(), other.size()));
  }
  const double variance = m * n / 12 * (m + n + 1 - (ties / ((m + n) * (m + n - 1))));
  const double distance = (m * n / 2) - lower_u - 0.5;
  return distance <= 0 ? 1 : std::erfc(distance / std::sqrt(2 * variance));
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });

  std::vector<double> adjusted(p_values.size());
  auto remaining = static_cast<double>(p_values.size());
  double largest = 0;
  for (const std::size_t i : order) {
    largest = std::max(largest, std::min(1.0, remaining * p_values[i]));
    adjusted[i] = largest;
    remaining -= 1;
  }
  return adjusted;
}

}  // namespace podium::regression
