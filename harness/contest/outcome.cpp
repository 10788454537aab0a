#include "harness/contest/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "harness/base/unicode.hpp"
#include "harness/report/text.hpp"
#include "harness/results/standings.hpp"

namespace podium::contest {
namespace {

Merit merit_of(const Record& record, Estimate baseline, Timed timed) {
  if (timed == Timed::together) baseline.log_error = 0;
  const Estimate time = *time_of(record);
  Estimate hoped = time;
  if (const auto interval = time.interval(); interval && interval->low < std::ranges::min(record.samples_s))
    *hoped.log_error *=
        std::log(time.value / std::ranges::min(record.samples_s)) / std::log(time.value / interval->low);
  return {.leading = baseline / time, .chasing = baseline / hoped};
}

}  // namespace

std::string Rate::text() const {
  if (per_s <= 0) return "";
  return in_bytes ? format_bandwidth(per_s) : format_rate(per_s);
}

Rate stated_rate(const Record& record) {
  const bool in_bytes = record.rate_in_bytes.value_or(false) || record.flops == 0;
  return {record.median_s ? (in_bytes ? record.bytes : record.flops) / *record.median_s : 0, in_bytes};
}

Estimate geometric_mean(std::span<const Estimate> estimates) {
  if (estimates.size() == 1) return estimates.front();
  const auto count = static_cast<double>(estimates.size());
  double log_sum = 0;
  std::optional<double> error = 0;
  for (const Estimate& estimate : estimates) {
    log_sum += std::log(estimate.value);
    error = error && estimate.log_error ? std::optional(std::hypot(*error, *estimate.log_error / count))
                                        : std::nullopt;
  }
  return {.value = std::exp(log_sum / count), .log_error = error};
}

Merit geometric_mean(std::span<const Merit> merits) {
  std::vector<Estimate> leading;
  std::vector<Estimate> chasing;
  for (const Merit& merit : merits) {
    leading.push_back(merit.leading);
    chasing.push_back(merit.chasing);
  }
  return {geometric_mean(leading), geometric_mean(chasing)};
}

std::string summary_of(const Outcome& outcome) {
  return outcome.verdict == Verdict::passed ? format_ratio(outcome.speedup.value)
                                            : std::string(name_of(outcome.verdict));
}

std::string headline(std::string_view reason) {
  constexpr std::size_t longest = 240;
  const std::string_view line = reason.substr(0, reason.find('\n'));
  return line.size() <= longest ? std::string(line) : valid_utf8(line.substr(0, longest)) + "…";
}

Outcome outcome_of(std::span<const Record> records, const std::string& entry, Timed timed) {
  Outcome outcome{.verdict = Verdict::passed};
  std::vector<Estimate> speedups;
  std::vector<Merit> merits;
  const Record* baseline = nullptr;
  for (const Record& record : records) {
    if (record.variant == record.baseline) baseline = &record;
    if (record.variant != entry) continue;
    if (record.verdict != Verdict::passed)
      return {.verdict = record.verdict, .reason = headline(record.reason)};
    const auto speedup = baseline != nullptr ? speedup_over(record, *baseline) : std::nullopt;
    if (!speedup) return {.reason = "it was not timed beside the baseline"};
    outcome.time_s += *record.median_s;
    outcome.rate = {outcome.rate.per_s + stated_rate(record).per_s, stated_rate(record).in_bytes};
    speedups.push_back(*speedup);
    merits.push_back(merit_of(record, *time_of(*baseline), timed));
    for (const std::string& warning : record.warnings) {
      if (std::ranges::count(outcome.warnings, warning) == 0) outcome.warnings.push_back(warning);
    }
  }
  if (speedups.empty()) return {.reason = "it was not timed"};
  outcome.rate.per_s /= static_cast<double>(speedups.size());
  outcome.speedup = geometric_mean(speedups);
  outcome.merit = geometric_mean(merits);
  return outcome;
}

}  // namespace podium::contest
