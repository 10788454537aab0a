#include "harness/report/scaling.hpp"

#include <fmt/format.h>

#include "harness/report/standings_table.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

/// Solves T(p) = T(1)·(f + (1 - f) / p) for f, given the speed-up from `fewest` threads to `threads`.
std::optional<double> serial_fraction(double speedup, double fewest, double threads) {
  const double divisor = (speedup * (1 - (1 / threads))) - (1 - (1 / fewest));
  if (threads == fewest || divisor <= 0) return std::nullopt;
  return ((1 / fewest) - (speedup / threads)) / divisor;
}

std::vector<ScalingPoint> curve_of(const Record& first, Cases counts) {
  const double fewest = first.threads.value_or(1);
  std::vector<ScalingPoint> curve;
  for (const MeasuredCase* measured : counts) {
    const Record* record = measured->find(entry_name(first));
    if (record == nullptr) continue;
    const int threads = *measured->id.threads;
    const double speedup = *first.median_s / *record->median_s;
    curve.push_back({.measured = measured,
                     .record = record,
                     .threads = threads,
                     .speedup = speedup,
                     .efficiency = speedup * fewest / threads,
                     .serial_fraction = serial_fraction(speedup, fewest, threads)});
  }
  return curve;
}

}  // namespace

std::vector<std::vector<ScalingPoint>> scaling_of(const MeasuredCase& measured) {
  std::vector<std::vector<ScalingPoint>> curves;
  if (measured.thread_counts.size() < 2) return curves;
  const MeasuredCase& fewest = *measured.thread_counts.front();
  for (const Record* record : submissions_first(fewest)) {
    if (!seconds_of(*record) || !ran_on_cpu(*record)) continue;
    if (auto curve = curve_of(*record, measured.thread_counts); curve.size() > 1) curves.push_back(curve);
  }
  return curves;
}

std::string fewest_threads(const MeasuredCase& measured) {
  return counted(*measured.thread_counts.front()->id.threads, "thread");
}

std::string scaling_title(const MeasuredCase& measured) {
  Case id = measured.id;
  id.threads.reset();
  return title_of(id, false);
}

CaptionedTable scaling_table(const MeasuredCase& measured) {
  Table table{.columns = {{.title = "variant", .align = Align::left},
                          {.title = "threads"},
                          {.title = "time"},
                          {.title = "speed-up"},
                          {.title = "efficiency"},
                          {.title = "serial fraction"}}};
  for (const auto& curve : scaling_of(measured)) {
    for (const ScalingPoint& point : curve) {
      table.rows.push_back(
          {flagged_name(*point.record), std::to_string(point.threads),
           format_seconds(*point.record->median_s), format_ratio(point.speedup),
           format_percent(point.efficiency),
           point.serial_fraction ? fmt::format("{:.1f}%", 100 * *point.serial_fraction) : ""});
    }
  }
  if (table.rows.empty()) return {};
  return {.table = table,
          .caption = fmt::format("Each rival against itself on {}: {}. The serial fraction is Karp and "
                                 "Flatt's: below 0 the speed-up "
                                 "is superlinear, and above 100% more threads were slower.",
                                 fewest_threads(measured), scaling_title(measured))};
}

}  // namespace podium
