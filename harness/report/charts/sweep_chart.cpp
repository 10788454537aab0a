#include "harness/report/charts/sweep_chart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/unicode.hpp"
#include "harness/report/groups.hpp"
#include "harness/report/text.hpp"

namespace podium {

std::optional<Chart> sweep_chart(std::span<const Record> points) {
  std::map<std::string, Groups<std::string, std::vector<double>>> by_macro;
  std::vector<double> all_s;
  for (const Record& point : points) {
    for (const auto& [macro, value] : point.defines) {
      std::vector<double>& times_s = by_macro[macro][value];
      if (point.unverified_median_s) times_s.push_back(*point.unverified_median_s);
    }
    if (point.unverified_median_s) all_s.push_back(*point.unverified_median_s);
  }
  if (all_s.size() < 2) return std::nullopt;

  const Mark speck{.shape = Mark::Shape::speck, .colour = Colour::grey};
  const Mark dot{.shape = Mark::Shape::dot, .colour = Colour::blue};
  RowChart chart{.axis = Axis::log("", all_s, seconds_label),
                 .origin = std::ranges::min(all_s),
                 .legend = {{speck, "a point"}, {dot, "the fastest with this value"}}};
  for (auto& [macro, values] : by_macro) {
    if (values.size() < 2) continue;
    for (const auto& [value, times_s] : values) {
      RowChart::Row& row = chart.rows.emplace_back();
      row.name = printable(fmt::format("{}={}", macro, value));
      row.aside = counted(times_s.size(), "point");
      if (times_s.empty()) continue;
      row.marks = {speck, dot};
      row.marks.front().at = times_s;
      row.marks.back().at = {std::ranges::min(times_s)};
      row.value = format_seconds(std::ranges::min(times_s));
    }
  }
  return Chart{
      .title = "The sweep of " + printable(points.front().variant),
      .scope = title_of(points.front()),
      .caption =
          "Screening times, on a log scale. They come from a few calls, and only choose the finalists.",
      .body = std::move(chart)};
}

}  // namespace podium
