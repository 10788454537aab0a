#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/base/unicode.hpp"
#include "harness/report/finding.hpp"
#include "harness/report/standings_table.hpp"
#include "harness/report/svg/axis.hpp"
#include "harness/report/svg/canvas.hpp"
#include "harness/report/svg/charts.hpp"
#include "harness/report/text.hpp"

namespace podium::svg {
namespace {

constexpr std::size_t most_bars = 24;
constexpr double top = 72;
constexpr double row_height = 28;
constexpr double right = width - 324;

struct Bar {
  const Record* record = nullptr;
  std::string name;
  Ratio ratio;
  std::optional<double> with_transfers;
};

std::string_view colour_of(const Record& record) {
  if (record.kind == "cpu") return "cpu";
  return record.kind == "vendor" ? "vendor" : "own";
}

std::vector<Bar> bars_of(const Rivals& rivals, const Record& baseline) {
  std::vector<Bar> bars;
  for (const Record* record : rivals.records) {
    const auto ratio = ratio_to(*record, baseline);
    if (!ratio || (bars.size() >= most_bars && record != &baseline)) continue;
    bars.push_back({.record = record,
                    .name = shortened(marked_name(*record), 28) + (doubts_about(*record).empty() ? "" : " †"),
                    .ratio = *ratio,
                    .with_transfers = baseline.kind == "cpu"
                                          ? speedup_with_transfers(*record, baseline, rivals)
                                          : std::nullopt});
  }
  return bars;
}

Axis axis_for(std::span<const Bar> bars) {
  double least = 1;
  double most = 1;
  for (const Bar& bar : bars) {
    const Interval range =
        bar.ratio.interval.value_or(Interval{.low = bar.ratio.value, .high = bar.ratio.value});
    least = std::min({least, range.low, bar.with_transfers.value_or(1)});
    most = std::max({most, range.high, bar.with_transfers.value_or(1)});
  }
  return most / least < 4 ? Axis::log(std::min(least, 0.5), std::max(most, 2.0)) : Axis::log(least, most);
}

void draw_bar(Canvas& canvas, const Bar& bar, const Axis& axis, Point start) {
  const double y = start.y;
  const auto at = [&](double value, double dy) {
    return Point{.x = axis.pixel(value, start.x, right), .y = y + dy};
  };
  canvas.text({.x = start.x - 10, .y = y}, bar.name, "end");
  canvas.rectangle(at(1, -9), at(bar.ratio.value, 9), fmt::format("bar {}", colour_of(*bar.record)));
  if (bar.record->emulated) canvas.rectangle(at(1, -9), at(bar.ratio.value, 9), "hatched");
  if (const auto& range = bar.ratio.interval) {
    canvas.line(std::array{at(range->low, -4), at(range->low, 4), at(range->low, 0), at(range->high, 0),
                           at(range->high, -4), at(range->high, 4)},
                "whisker");
  }
  if (bar.with_transfers) canvas.marker(at(*bar.with_transfers, 0), 1, "hollow");

  canvas.text({.x = right + 76, .y = y}, format_ratio(bar.ratio.value), "end strong");
  canvas.text({.x = right + 82, .y = y}, format_interval(bar.ratio.interval), "muted small");
  canvas.text({.x = width - margin, .y = y},
              rate_text(*bar.record).value_or(format_seconds(bar.record->median_s.value_or(0))), "end");
}

void draw_legend(Canvas& canvas, std::span<const Bar> bars, const Rivals& rivals, double y) {
  double x = margin;
  const auto label = [&](std::string_view text) {
    canvas.text({.x = x + 18, .y = y}, text, "muted small");
    x += 36 + (6.2 * static_cast<double>(text.size()));
  };
  const auto swatch = [&](std::string_view style) {
    canvas.rectangle({.x = x, .y = y - 6}, {.x = x + 12, .y = y + 6}, style);
  };
  for (const auto& kind : {std::pair("own", "own kernel"), {"vendor", "vendor library"}, {"cpu", "CPU"}}) {
    if (std::ranges::none_of(bars, [&](const Bar& bar) { return bar.record->kind.starts_with(kind.first); }))
      continue;
    swatch(fmt::format("bar {}", kind.first));
    label(kind.second);
  }
  if (std::ranges::any_of(bars, [](const Bar& bar) { return bar.record->emulated; })) {
    swatch("bar own");
    swatch("hatched");
    label("* emulated arithmetic");
  }
  if (std::ranges::any_of(bars, [](const Bar& bar) { return bar.with_transfers.has_value(); })) {
    canvas.marker({.x = x + 6, .y = y}, 1, "hollow");
    label("with transfers, " + transfers_basis(rivals));
  }
}

}  // namespace

std::optional<std::string> ladder_chart(const Measured& measured) {
  const Rivals& rivals = measured.rivals;
  const Record* baseline = rivals.baseline();
  if (baseline == nullptr) return std::nullopt;
  const std::vector<Bar> bars = bars_of(rivals, *baseline);
  if (bars.size() < 2) return std::nullopt;

  const Machine& machine = measured.run->machine;
  std::string subtitle = machine_name(machine);
  if (baseline->kind == "cpu" && !machine.gpu.empty() && !machine.cpu.empty()) {
    subtitle += fmt::format(" against {}, {}", machine.cpu, counted(machine.cpu_threads, "thread"));
  }
  Canvas canvas(fmt::format("Speed-up over {}: {}", entry_name(*baseline), title_of(rivals.timed_case)),
                subtitle + (subtitle.empty() ? "" : ". ") + "95% intervals, log scale.");

  std::size_t name_characters = 0;
  for (const Bar& bar : bars) name_characters = std::max(name_characters, display_width(bar.name));
  const double left = margin + 10 + (character_width * static_cast<double>(name_characters));
  const double bottom = top + (row_height * static_cast<double>(bars.size()));
  const Axis axis = axis_for(bars);
  for (const Tick& tick : axis.ticks) {
    const double x = axis.pixel(tick.value, left, right);
    canvas.line({.x = x, .y = top}, {.x = x, .y = bottom}, tick.value == 1 ? "axis" : "grid");
    canvas.text({.x = x, .y = bottom + 12}, tick.label + "×", "middle muted small");
  }
  double y = top + (row_height / 2);
  for (const Bar& bar : bars) {
    draw_bar(canvas, bar, axis, {.x = left, .y = y});
    y += row_height;
  }
  draw_legend(canvas, bars, rivals, bottom + 40);

  std::vector<std::string> warnings = doubts_beside(*measured.run, rivals.records);
  for (const Record* record : rivals.records) {
    if (is_failure(record->verdict))
      warnings.push_back(fmt::format("{}: {}", entry_name(*record), name_of(record->verdict)));
  }
  return canvas.finish(bottom + 62, warnings);
}

}  // namespace podium::svg
