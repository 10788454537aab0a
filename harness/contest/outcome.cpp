#include "harness/contest/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "harness/report/text.hpp"
#include "harness/results/standings.hpp"
#include "harness/results/unicode.hpp"

namespace podium::contest {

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
  std::vector<Estimate> standings;
  const Record* baseline = nullptr;
  for (const Record& record : records) {
    if (record.variant == record.baseline) baseline = &record;
    if (record.variant != entry) continue;
    if (record.verdict != Verdict::passed)
      return {.verdict = record.verdict, .reason = headline(record.reason)};
    const auto speedup = baseline != nullptr ? speedup_over(record, *baseline) : std::nullopt;
    if (!speedup) return {.reason = "it was not timed beside the baseline"};
    const Estimate time = *time_of(record);
    outcome.time_s += time.value;
    speedups.push_back(*speedup);
    standings.push_back({speedup->value, timed == Timed::together ? time.log_error : speedup->log_error});
    for (const std::string& warning : record.warnings) {
      if (std::ranges::count(outcome.warnings, warning) == 0) outcome.warnings.push_back(warning);
    }
  }
  if (speedups.empty()) return {.reason = "it was not timed"};
  outcome.speedup = geometric_mean(speedups);
  outcome.standing = geometric_mean(standings);
  return outcome;
}

}  // namespace podium::contest
