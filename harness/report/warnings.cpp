#include "harness/report/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/unicode.hpp"
#include "harness/report/groups.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

/// With fewer, even the range of the samples holds the median less than nine times in ten.
constexpr std::size_t enough_samples = 5;

bool mentions(const std::vector<std::string>& warnings, std::string_view word) {
  return std::ranges::any_of(warnings,
                             [&](const std::string& w) { return w.find(word) != std::string::npos; });
}

}  // namespace

std::vector<std::string> warnings_about(const Record& record) {
  std::vector<std::string> warnings = record.warnings;
  const std::size_t samples = record.samples_s.size();
  // A record that names its clock has a warning of its own wherever throttling mattered.
  const bool mostly_throttled = 2 * static_cast<std::size_t>(record.throttled_samples) > samples;
  if (record.clock.empty() && mostly_throttled && !mentions(record.warnings, "throttl")) {
    warnings.push_back(
        fmt::format("the card throttled in {} of {}", record.throttled_samples, counted(samples, "sample")));
  }
  if (seconds_of(record) && samples < enough_samples && !mentions(record.warnings, "sample")) {
    warnings.push_back(samples == 0 ? "the file holds no samples" : "only " + counted(samples, "sample"));
  }
  return warnings;
}

std::vector<std::string> warnings_about(const Run& run) {
  std::vector<std::string> warnings;
  if (!run.complete) warnings.emplace_back("the run did not finish");
  for (const std::string& warning : run.warnings) warnings.push_back(printable(warning));
  return warnings;
}

std::vector<std::string> named_warnings(const Run& run, std::span<const Record* const> records) {
  Groups<std::string, std::vector<std::string>> names;
  for (const Record* record : records) {
    for (const std::string& warning : warnings_about(*record)) {
      if (std::ranges::count(run.warnings, warning) == 0) names[warning].push_back(entry_name(*record));
    }
  }
  std::vector<std::string> warnings;
  for (const auto& [warning, who] : names)
    warnings.push_back(printable(fmt::format("{}: {}", some_of(distinct(who), 4), warning)));
  return warnings;
}

std::vector<std::string> notes_about(const Record& record, const MeasuredCase& measured) {
  std::vector<std::string> notes;
  const auto seconds = seconds_of(record);
  if (!seconds && record.unverified_median_s) {
    notes.push_back(fmt::format("its time of {} is unverified, and is not ranked",
                                format_seconds(*record.unverified_median_s)));
  }
  if (!seconds || ran_on_cpu(record)) return notes;
  if (record.host_s > seconds) {
    notes.push_back(fmt::format(
        "bound by its launches: its host code takes {}, which would set the pace of calls in a row",
        format_seconds(*record.host_s)));
  }
  if (measured.gated && record.clock != "gate") {
    notes.push_back(fmt::format("timed by {}, not behind the gate, so its time includes its host code",
                                describe_clock(record)));
  }
  return notes;
}

}  // namespace podium
