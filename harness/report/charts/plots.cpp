// The charts of points on two axes.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/base/unicode.hpp"
#include "harness/report/charts/charts.hpp"
#include "harness/report/groups.hpp"
#include "harness/report/scaling.hpp"
#include "harness/report/standings_table.hpp"
#include "harness/report/text.hpp"
#include "harness/report/warnings.hpp"

namespace podium {
namespace {

using Point = Plot::Point;

/// Gathers a series for each rival. A rival has the same colour and marker in every plot.
class Points {
 public:
  std::vector<double> xs;
  std::vector<double> ys;
  std::vector<const Record*> records;

  void add(const Record& record, const MeasuredCase& measured, Point point) {
    const std::size_t number = measured.numbers->at(entry_name(record));
    Gathered& gathered = by_number_[number];
    if (gathered.named_after == nullptr || record.emulated) gathered.named_after = &record;
    gathered.warned = gathered.warned || !warnings_about(record).empty();
    xs.push_back(point.x);
    ys.push_back(point.y);
    gathered.points.push_back(std::move(point));
    records.push_back(&record);
    if (is_submission(record)) first_built_in_ = std::max(first_built_in_, number + 1);
  }

  /// Adds the point that `point_of` gives, if any, for each timed record of the cases.
  void add_all(Cases cases, const auto& point_of) {
    for (const MeasuredCase* measured : cases) {
      for (const Record* record : measured->records) {
        if (!seconds_of(*record)) continue;
        if (const std::optional<Point> point = point_of(*record, *measured)) add(*record, *measured, *point);
      }
    }
  }

  /// Seven colours and five markers tell 35 series apart. Among submissions, built-in variants are grey while
  /// the markers last.
  [[nodiscard]] std::vector<Plot::Series> series() const {
    std::vector<Plot::Series> all;
    for (const auto& [number, gathered] : by_number_) {
      if (all.size() == colour_codes.size() * marker_paths.size()) break;
      const bool minor = first_built_in_ > 0 && number >= first_built_in_;
      const bool grey = minor && number < first_built_in_ + marker_paths.size();
      const std::size_t colours = colour_codes.size() - (first_built_in_ > 0 ? 1 : 0);
      all.push_back({.name = marked_name(*gathered.named_after) + (gathered.warned ? " †" : ""),
                     .colour = grey ? Colour::grey : static_cast<Colour>(number % colours),
                     .marker = number % marker_paths.size(),
                     .emulated = gathered.named_after->emulated,
                     .minor = minor,
                     .points = gathered.points});
      std::ranges::stable_sort(all.back().points, {}, &Point::x);
    }
    return all;
  }

  [[nodiscard]] std::string emulation_note() const {
    return std::ranges::any_of(records, &Record::emulated) ? " Hollow marks (*) are emulated arithmetic."
                                                           : "";
  }

 private:
  struct Gathered {
    const Record* named_after = nullptr;
    bool warned = false;
    std::vector<Point> points;
  };

  std::map<std::size_t, Gathered> by_number_;
  std::size_t first_built_in_ = 0;  ///< Zero if there are no submissions.
};

/// Labels the values themselves, in place of round ones.
Axis ticked_at(Axis axis, std::vector<double> values) {
  std::ranges::sort(values);
  axis.ticks.clear();
  for (const double value : distinct(values)) axis.ticks.push_back({value, fmt::format("{:.0f}", value)});
  return axis;
}

/// Giga or tera, whichever suits the rates of the case's shapes.
std::pair<double, std::string> rate_prefix(const MeasuredCase& measured,
                                           std::optional<double> (*rate)(const Record&)) {
  const auto fast = [&](const MeasuredCase* other) { return rate(*other->records.front()) >= 2e12; };
  return std::ranges::any_of(measured.shapes, fast) ? std::pair(1e12, "T") : std::pair(1e9, "G");
}

/// Both charts of scaling but for their y axes and their ideals.
std::optional<Chart> scaling_chart(const MeasuredCase& measured, double ScalingPoint::* figure,
                                   Points& points) {
  for (const auto& curve : scaling_of(measured)) {
    for (const ScalingPoint& point : curve) {
      points.add(*point.record, *point.measured,
                 {static_cast<double>(point.threads), point.*figure,
                  fmt::format("{} on {}, {} efficient", format_ratio(point.speedup),
                              counted(point.threads, "thread"), format_percent(point.efficiency))});
    }
  }
  if (points.xs.empty()) return std::nullopt;
  const auto [fewest, most] = std::ranges::minmax(points.xs);
  const double margin = 0.03 * (most - fewest);
  const Axis x = ticked_at({.title = "threads", .low = fewest - margin, .high = most + margin}, points.xs);
  const Plot::Guide ideal = {"ideal",
                             {{fewest, 1}, {most, figure == &ScalingPoint::speedup ? most / fewest : 1}}};
  points.ys.push_back(ideal.points.back().y);
  return Chart{.scope = scaling_title(measured),
               .warnings = named_warnings(*measured.run, points.records),
               .body = Plot{.x = x, .joined = true, .series = points.series(), .guides = {ideal}}};
}

}  // namespace

std::optional<Chart> threads_chart(const MeasuredCase& measured) {
  Points points;
  std::optional<Chart> chart = scaling_chart(measured, &ScalingPoint::speedup, points);
  if (!chart) return std::nullopt;
  std::get<Plot>(chart->body).y = Axis::linear("speed-up", 0, std::ranges::max(points.ys), ratio_label);
  chart->title = "Speed-up against threads";
  chart->caption = fmt::format("Each rival against itself on {}.", fewest_threads(measured));
  std::vector<std::string> fractions;
  for (const auto& curve : scaling_of(measured)) {
    if (const auto fraction = curve.back().serial_fraction)
      fractions.push_back(fmt::format("{} {:.1f}%", marked_name(*curve.back().record), 100 * *fraction));
  }
  if (!fractions.empty())
    chart->caption += fmt::format(" Serial fraction on the most threads: {}.", some_of(fractions, 6));
  return chart;
}

std::optional<Chart> efficiency_chart(const MeasuredCase& measured) {
  Points points;
  std::optional<Chart> chart = scaling_chart(measured, &ScalingPoint::efficiency, points);
  if (!chart) return std::nullopt;
  std::get<Plot>(chart->body).y = Axis::linear("efficiency", 0, std::ranges::max(points.ys),
                                               [](double share) { return plain_label(100 * share) + '%'; });
  chart->title = "Efficiency against threads";
  chart->caption = fmt::format("The speed-up over {}, as a share of the ideal.", fewest_threads(measured));
  chart->figures = scaling_table(measured);
  return chart;
}

std::optional<Chart> history_chart(const MeasuredCase& measured) {
  if (measured.history.size() < 2) return std::nullopt;
  Points points;
  Axis x{.title = "run", .low = -0.5, .high = static_cast<double>(measured.history.size()) - 0.5};
  std::map<std::string, double> first_seconds;
  std::vector<std::string> warnings;
  for (const MeasuredCase* const& then : measured.history) {
    const auto position = static_cast<double>(x.ticks.size());
    x.ticks.push_back({position, shortened(then->run_name, 22)});
    points.add_all({&then, 1}, [&](const Record& record, const MeasuredCase&) {
      const double first = first_seconds.try_emplace(entry_name(record), *record.median_s).first->second;
      return Point{position, *record.median_s / first,
                   fmt::format("{} in run {}", format_seconds(*record.median_s), then->run_name)};
    });
    const MeasuredCase& latest = *measured.history.back();
    if (machine_name(then->run->machine) != machine_name(latest.run->machine))
      warnings.push_back(fmt::format("{} ran on {}", then->run_name, machine_name(then->run->machine)));
    for (const auto& list : {then == &latest ? std::vector<std::string>() : warnings_about(*then->run),
                             named_warnings(*then->run, then->records)}) {
      for (const std::string& warning : list)
        warnings.push_back(fmt::format("{}, {}", then->run_name, warning));
    }
  }
  if (points.ys.empty()) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(points.ys);
  return Chart{.title = "Time, run by run",
               .scope = measured.title(),
               .caption = "Relative to each rival's first run. Lower is faster." + points.emulation_note(),
               .warnings = std::move(warnings),
               .body = Plot{.x = x,
                            .y = Axis::linear("relative time", std::min(least, 0.95), std::max(most, 1.05),
                                              ratio_label),
                            .joined = true,
                            .series = points.series()}};
}

std::optional<Chart> throughput_chart(const MeasuredCase& measured) {
  const auto is_square = [](const MeasuredCase* other) { return square_size(other->id.shape).has_value(); };
  const bool by_size = is_square(&measured) && std::ranges::count_if(measured.shapes, is_square) > 1;
  const auto prefix = rate_prefix(measured, rate_of);
  Points points;
  points.add_all(measured.shapes,
                 [&](const Record& record, const MeasuredCase& other) -> std::optional<Point> {
                   const auto rate = rate_of(record);
                   if (!rate || (by_size && !is_square(&other))) return std::nullopt;
                   return Point{by_size ? static_cast<double>(*square_size(record.shape)) : record.flops,
                                *rate / prefix.first,
                                fmt::format("{} at {}", *rate_text(record), printable(record.shape))};
                 });
  if (distinct(points.xs).size() < 2) return std::nullopt;
  const Axis x = Axis::log(by_size ? "order of the matrices" : "operations in one call", points.xs);
  return Chart{.title = "Throughput against size",
               .scope = all_shapes_title(measured),
               .caption = (by_size ? "Square shapes." : "All shapes.") + points.emulation_note(),
               .warnings = named_warnings(*measured.run, points.records),
               .body = Plot{.x = by_size ? ticked_at(x, points.xs) : x,
                            .y = Axis::linear(prefix.second + rate_unit(*points.records.front()), 0,
                                              std::ranges::max(points.ys)),
                            .joined = by_size,
                            .series = points.series()}};
}

std::optional<Chart> roofline_chart(const MeasuredCase& measured) {
  const MeasuredCase* telling = most_telling(measured.shapes);
  if (telling == nullptr) return std::nullopt;
  const Machine& machine = measured.run->machine;
  const bool on_cpu = ran_on_cpu(*telling->subject);
  const auto prefix = rate_prefix(measured, flops_per_s);
  Points points;
  std::map<double, const Record*, std::greater<>> roofs;
  points.add_all(measured.shapes, [&](const Record& record, const MeasuredCase&) -> std::optional<Point> {
    const auto share = share_of_limit(record, machine);
    if (!share || record.bytes <= 0 || ran_on_cpu(record) != on_cpu || !bandwidth_for(record, machine))
      return std::nullopt;
    roofs.emplace(*record.peak_flops / prefix.first, &record);
    return Point{record.flops / record.bytes, *flops_per_s(record) / prefix.first,
                 fmt::format("{} of its limit at {}", format_percent(*share), printable(record.shape))};
  });
  if (roofs.empty()) return std::nullopt;

  // The axes take in the points, and every roof's ridge with some of its slope.
  const double slope = *bandwidth_for(*points.records.front(), machine) / prefix.first;
  const double highest = roofs.begin()->first;
  points.xs.insert(points.xs.end(),
                   {roofs.rbegin()->first / slope / 3, highest / slope * 3, std::ranges::max(points.xs) * 2});
  Plot plot{.x = Axis::log("operations for each byte that must move", points.xs), .series = points.series()};
  points.ys.insert(points.ys.end(), {highest * 1.3, plot.x.low * slope});
  plot.y = Axis::log(prefix.second + "FLOP/s", points.ys);
  double named_at = 2;
  for (const auto& [peak, record] : roofs) {
    const bool crowded = named_at - plot.y.share(peak) < 0.06;
    if (!crowded) named_at = plot.y.share(peak);
    plot.guides.push_back({crowded ? "" : ceiling_name(*record) + ' ' + format_rate(*record->peak_flops),
                           {{plot.x.low, plot.x.low * slope}, {peak / slope, peak}, {plot.x.high, peak}}});
  }
  return Chart{.title = "Roofline",
               .scope = all_shapes_title(measured),
               .caption = fmt::format("Every shape, under the {}'s measured ceilings: the slope is its copy "
                                      "bandwidth of {}, each level a unit's peak.{}",
                                      on_cpu ? "CPU" : "card", format_bandwidth(slope * prefix.first),
                                      points.emulation_note()),
               .body = std::move(plot)};
}

std::optional<Chart> errors_chart(const MeasuredCase& measured) {
  Points points;
  std::optional<double> bound;
  for (const Record* record : measured.records) {
    if (!seconds_of(*record) || !record->error) continue;
    points.add(
        *record, measured,
        {*record->median_s, *record->error,
         fmt::format("error {} in {}", format_number(*record->error), format_seconds(*record->median_s))});
    if (record->error_bound && (!bound || record->error_bound < bound)) bound = record->error_bound;
  }
  if (points.records.size() < 2) return std::nullopt;
  if (bound) points.ys.push_back(*bound * 1.15);
  const auto [least, most] = std::ranges::minmax(points.ys);
  Plot plot{.x = Axis::log("time", points.xs, seconds_label),
            .y = least > 0 ? Axis::log("largest error", points.ys)
                           : Axis::linear("largest error", 0, most > 0 ? most : 1),
            .series = points.series()};
  if (bound)
    plot.guides = {{"allowed: " + plain_label(*bound), {{plot.x.low, *bound}, {plot.x.high, *bound}}}};
  const std::string& unit = points.records.front()->error_unit;
  return Chart{.title = "Error against speed",
               .scope = measured.title(),
               .caption = "Lower left is better." + points.emulation_note() +
                          (unit.empty() ? "" : fmt::format(" Error unit: {}.", printable(unit))),
               .body = std::move(plot)};
}

}  // namespace podium
