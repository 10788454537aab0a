#include "harness/compare/drift.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "harness/results/identity.hpp"
#include "harness/results/standings.hpp"

namespace podium::regression {
namespace {

/// A normal distribution's standard deviation over the first quartile of the gaps between its values, as in
/// Rousseeuw and Croux's Qn.
constexpr double deviation_per_gap = 2.22;

/// Keeps the number of gaps linear in the number of records.
constexpr std::size_t most_neighbours = 128;

double quantile(std::vector<double>& values, double share) {
  const auto position =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, position);
  return *position;
}

}  // namespace

std::optional<double> estimate_drift(std::span<const Pair> pairs, std::string_view kind) {
  std::map<std::string, std::vector<double>> log_ratios;
  std::vector<double> gaps;
  std::vector<double> errors;
  for (const auto& [before, after] : pairs) {
    if (before == nullptr || after == nullptr || before->kind != kind || after->kind != kind) continue;
    if (!before->source.empty() || !after->source.empty())
      continue;  // A submission is what may have changed.
    const auto ratio = speedup_over(*before, *after);
    if (!ratio || !ratio->log_error) continue;

    const double log_ratio = std::log(ratio->value);
    std::vector<double>& earlier = log_ratios[entry_name(*before)];
    for (const double other : std::span(earlier).last(std::min(earlier.size(), most_neighbours))) {
      gaps.push_back(std::abs(log_ratio - other));
    }
    earlier.push_back(log_ratio);
    errors.push_back(*ratio->log_error);
  }
  if (gaps.size() < 2) return std::nullopt;
  const double scatter = deviation_per_gap * quantile(gaps, 0.25);
  return std::sqrt(std::max(0.0, std::pow(scatter, 2) - std::pow(quantile(errors, 0.5), 2)));
}

}  // namespace podium::regression
