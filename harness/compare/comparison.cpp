#include "harness/compare/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "harness/compare/drift.hpp"
#include "harness/compare/rank_test.hpp"
#include "harness/report/text.hpp"
#include "harness/results/standings.hpp"

namespace podium::regression {
namespace {

constexpr double significance = 0.05;
constexpr double tie_margin = 1.01;

bool passed(const Record* record) { return record != nullptr && record->verdict == Verdict::passed; }

bool is_testable(const ComparedPair& pair) { return pair.ratio && pair.ratio->log_error; }

/// All that can be said of a pair without the others.
ComparedPair first_look(const Pair& records) {
  if (records.after == nullptr) return {.records = records, .change = Change::only_old};
  if (records.before == nullptr) return {.records = records, .change = Change::only_new};
  if (passed(records.before) != passed(records.after)) {
    return {.records = records, .change = passed(records.before) ? Change::broken : Change::fixed};
  }
  const auto ratio = speedup_over(*records.before, *records.after);
  return {.records = records, .change = ratio ? Change::inconclusive : Change::not_timed, .ratio = ratio};
}

/// Whether the ratio exceeds `limit` with 95% confidence over all of `tests` pairs at once.
bool surely_above(const Estimate& ratio, double limit, std::size_t tests) {
  if (ratio.value <= limit) return false;
  const double z = std::log(ratio.value / limit) / std::max(ratio.log_error.value_or(0), 1e-12);
  return std::erfc(z / std::numbers::sqrt2) * static_cast<double>(tests) < significance;
}

/// A busy machine slows most samples, but slower code slows the fastest too.
bool fastest_slowed(const Pair& records, double drift, double limit, std::size_t tests) {
  const double ratio =
      std::ranges::min(records.after->samples_s) / std::ranges::min(records.before->samples_s);
  return surely_above({.value = ratio, .log_error = drift}, limit, tests);
}

Change change_of(const ComparedPair& pair, double limit) {
  const Interval interval = *pair.ratio->interval();
  const bool differs = *pair.p_value < significance;
  if (pair.over_limit || (differs && interval.low > tie_margin)) return Change::slower;
  if (differs && interval.high < 1 / tie_margin) return Change::faster;
  const double margin = std::max(limit, tie_margin);
  return 1 / margin <= interval.low && interval.high <= margin ? Change::same : Change::inconclusive;
}

std::optional<Estimate> geometric_mean(std::span<const ComparedPair> pairs) {
  double count = 0;
  double log_sum = 0;
  double variance = 0;
  bool all_have_errors = true;
  for (const ComparedPair& pair : pairs) {
    if (!pair.ratio) continue;
    count += 1;
    log_sum += std::log(pair.ratio->value);
    variance += std::pow(pair.ratio->log_error.value_or(0), 2);
    all_have_errors = all_have_errors && is_testable(pair);
  }
  if (count == 0) return std::nullopt;
  return Estimate{.value = std::exp(log_sum / count),
                  .log_error = all_have_errors ? std::optional(std::sqrt(variance) / count) : std::nullopt};
}

}  // namespace

Comparison compare(std::span<const Pair> pairs, double limit_percent, Sides sides) {
  const bool separate = sides == Sides::separate_runs;
  const double limit = 1 + (limit_percent / 100);
  Comparison comparison{.limit_percent = limit_percent,
                        .cpu_drift = separate ? estimate_drift(pairs, "cpu") : 0.0,
                        .gpu_drift = separate ? estimate_drift(pairs, "vendor") : 0.0};
  std::vector<double> p_values;
  for (const Pair& records : pairs) {
    if (is_testable(comparison.pairs.emplace_back(first_look(records)))) {
      p_values.push_back(mann_whitney_p(records.before->samples_s, records.after->samples_s));
    }
  }
  p_values = holm_adjusted(p_values);
  std::size_t tested = 0;
  for (ComparedPair& pair : comparison.pairs) {
    if (!is_testable(pair)) continue;
    pair.p_value = p_values[tested++];
    const double drift =
        (pair.records.after->kind == "cpu" ? comparison.cpu_drift : comparison.gpu_drift).value_or(0);
    pair.ratio->log_error = std::hypot(*pair.ratio->log_error, drift);
    pair.over_limit = surely_above(*pair.ratio, limit, p_values.size()) &&
                      (!separate || fastest_slowed(pair.records, drift, limit, p_values.size()));
    pair.change = change_of(pair, limit);
  }
  comparison.geometric_mean = geometric_mean(comparison.pairs);
  return comparison;
}

std::vector<std::string> objections(const Comparison& comparison) {
  std::vector<std::string> found;
  const auto object_to = [&](const std::string& what, const auto& applies) {
    const auto rows = static_cast<std::size_t>(std::ranges::count_if(comparison.pairs, applies));
    if (rows > 0) found.push_back(fmt::format("{} {}", counted(rows, "row"), what));
  };
  object_to(fmt::format("surely slower by more than {:g}%", comparison.limit_percent),
            &ComparedPair::over_limit);
  object_to("no longer passing", [](const ComparedPair& pair) { return pair.change == Change::broken; });
  object_to("missing from the new side",
            [](const ComparedPair& pair) { return pair.change == Change::only_old; });
  object_to("with too few samples to judge", [](const ComparedPair& pair) {
    return passed(pair.records.before) && passed(pair.records.after) && !is_testable(pair);
  });
  if (!comparison.geometric_mean) found.emplace_back("no row was timed on both sides");
  return found;
}

}  // namespace podium::regression
