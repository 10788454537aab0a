#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "harness/base/unicode.hpp"
#include "harness/report/finding.hpp"
#include "harness/report/standings_table.hpp"
#include "harness/report/svg/axis.hpp"
#include "harness/report/svg/canvas.hpp"
#include "harness/report/svg/charts.hpp"
#include "harness/report/text.hpp"

namespace podium::svg {
namespace {

constexpr std::size_t most_lines = 16;
constexpr double left = 76;
constexpr double right = width - 200;
constexpr double top = 76;
constexpr double bottom = 356;
constexpr double label_height = 17;

struct Line {
  std::string name;
  std::vector<Point> values;
  double label_y = 0;
};

/// One line for each entry, and the records behind the lines.
struct Lines {
  std::vector<Line> lines;
  std::vector<const Record*> records;
  double least = std::numeric_limits<double>::infinity();
  double most = 0;

  void add(const Record& record, Point value) {
    const std::string name = printable(entry_name(record));
    auto line =
        std::ranges::find_if(lines, [&](const Line& l) { return l.name == name || l.name == name + '*'; });
    if (line == lines.end() && lines.size() == most_lines) return;
    if (line == lines.end()) line = lines.insert(line, {.name = name});
    if (record.emulated) line->name = marked_name(record);
    line->values.push_back(value);
    records.push_back(&record);
    least = std::min(least, value.y);
    most = std::max(most, value.y);
  }
};

void draw_axes(Canvas& canvas, const Axis& x_axis, const Axis& y_axis) {
  for (const Tick& tick : y_axis.ticks) {
    const double y = y_axis.pixel(tick.value, bottom, top);
    canvas.line({.x = left, .y = y}, {.x = right, .y = y}, "grid");
    canvas.text({.x = left - 8, .y = y}, tick.label, "end muted small");
  }
  canvas.line({.x = left, .y = bottom}, {.x = right, .y = bottom}, "axis");
  double free_from = 0;
  for (const Tick& tick : x_axis.ticks) {
    const double x = x_axis.pixel(tick.value, left, right);
    const double half_width = character_width * static_cast<double>(display_width(tick.label)) / 2;
    if (x - half_width < free_from) continue;
    canvas.line({.x = x, .y = bottom}, {.x = x, .y = bottom + 4}, "axis");
    canvas.text({.x = x, .y = bottom + 15}, tick.label, "middle muted small");
    free_from = x + half_width + 6;
  }
}

/// Puts each name level with its line's end, or as near as its neighbours allow.
void place_labels(std::vector<Line>& lines, const Axis& y_axis) {
  std::ranges::stable_sort(lines, std::greater(), [](const Line& line) { return line.values.back().y; });
  double limit = top;
  for (Line& line : lines) {
    line.label_y = std::max(limit, y_axis.pixel(line.values.back().y, bottom, top));
    limit = line.label_y + label_height;
  }
  limit = bottom;
  for (std::size_t i = lines.size(); i-- > 0;) {
    lines[i].label_y = std::min(limit, lines[i].label_y);
    limit = lines[i].label_y - label_height;
  }
}

void draw_lines(Canvas& canvas, std::vector<Line>& lines, const Axis& x_axis, const Axis& y_axis) {
  draw_axes(canvas, x_axis, y_axis);
  for (Line& line : lines) std::ranges::sort(line.values, {}, &Point::x);
  place_labels(lines, y_axis);
  for (std::size_t i = lines.size(); i-- > 0;) {
    const std::string style = fmt::format("series s{}", i % 7);
    std::vector<Point> pixels;
    pixels.reserve(lines[i].values.size());
    for (const Point& value : lines[i].values) {
      pixels.push_back({.x = x_axis.pixel(value.x, left, right), .y = y_axis.pixel(value.y, bottom, top)});
    }
    canvas.line(pixels, style + (lines[i].name.ends_with('*') ? " dashed" : ""));
    pixels.push_back({.x = right + 18, .y = lines[i].label_y});
    for (const Point& pixel : pixels) canvas.marker(pixel, i, style);
    canvas.text({.x = right + 30, .y = lines[i].label_y}, shortened(lines[i].name, 22));
  }
}

std::string emulation_note(const Lines& drawn) {
  return std::ranges::any_of(drawn.records, &Record::emulated) ? " * Emulated arithmetic." : "";
}

}  // namespace

std::optional<std::string> throughput_chart(const Overview& overview, const Measured& measured) {
  Lines drawn;
  std::vector<Tick> sizes;
  for (const Measured& other : overview.cases) {
    const auto size = square_size(other.rivals.timed_case.shape);
    if (!size || !same_series(measured, other)) continue;
    sizes.push_back({.value = static_cast<double>(*size), .label = std::to_string(*size)});
    for (const Record* record : other.rivals.records) {
      if (const auto rate = rate_of(*record)) drawn.add(*record, {.x = sizes.back().value, .y = *rate});
    }
  }
  if (sizes.size() < 2 || drawn.lines.empty()) return std::nullopt;

  std::ranges::sort(sizes, {}, &Tick::value);
  Axis x_axis = Axis::log(sizes.front().value, sizes.back().value);
  x_axis.ticks = sizes;
  const bool tera = drawn.most >= 2e12;
  Axis y_axis = Axis::linear(0, drawn.most);
  for (Tick& tick : y_axis.ticks) tick.label = fmt::format("{:g}", tick.value / (tera ? 1e12 : 1e9));

  const Case& series = measured.rivals.timed_case;
  Canvas canvas(
      fmt::format("{}{} against size: {} {}, {}", tera ? 'T' : 'G', rate_unit(*drawn.records.front()),
                  series.problem, series.dtype, describe_mode(series.mode)),
      fmt::format("Square matrices on {}.{}", machine_name(measured.run->machine), emulation_note(drawn)));
  draw_lines(canvas, drawn.lines, x_axis, y_axis);
  return canvas.finish(bottom + 40, doubts_beside(*measured.run, drawn.records));
}

std::optional<std::string> history_chart(const Overview& overview, const Measured& measured) {
  Lines drawn;
  Axis x_axis{.low = -0.5};
  std::map<std::string, double> first_seconds;
  std::vector<std::string> warnings;
  for (const Measured& other : overview.cases) {
    if (other.rivals.timed_case != measured.rivals.timed_case) continue;
    const auto position = static_cast<double>(x_axis.ticks.size());
    const std::string name = shortened(overview.run_name(other.run_index), 22);
    x_axis.ticks.push_back({.value = position, .label = name});
    x_axis.high = position + 0.5;
    for (const Record* record : other.rivals.records) {
      const auto seconds = seconds_of(*record);
      if (!seconds) continue;
      const double first = first_seconds.try_emplace(entry_name(*record), *seconds).first->second;
      drawn.add(*record, {.x = position, .y = *seconds / first});
    }
    if (machine_name(other.run->machine) != machine_name(measured.run->machine)) {
      warnings.push_back(fmt::format("{} ran on {}", name, machine_name(other.run->machine)));
    }
    for (const std::string& doubt : doubts_beside(*other.run, other.rivals.records))
      warnings.push_back(fmt::format("{}, {}", name, doubt));
  }
  if (x_axis.ticks.size() < 2 || drawn.lines.empty()) return std::nullopt;

  Axis y_axis = Axis::linear(std::min(drawn.least, 0.95), std::max(drawn.most, 1.05));
  for (Tick& tick : y_axis.ticks) tick.label += "×";
  Canvas canvas("Time, run by run: " + title_of(measured.rivals.timed_case),
                "Relative to each variant's first run. Lower is faster." + emulation_note(drawn));
  draw_lines(canvas, drawn.lines, x_axis, y_axis);
  return canvas.finish(bottom + 40, warnings);
}

}  // namespace podium::svg
