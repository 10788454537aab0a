#include "harness/report/page/page_data.hpp"

#include <algorithm>
#include <cmath>

#include "harness/base/unicode.hpp"
#include "harness/report/finding.hpp"
#include "harness/report/standings_table.hpp"
#include "harness/report/text.hpp"
#include "harness/results/json_writer.hpp"

namespace podium {
namespace {

constexpr std::size_t most_dots = 41;

/// What the reader may choose as the baseline. The vendor's name changes from problem to problem.
struct Yardstick {
  std::string choice;
  const Record* record = nullptr;
};

std::vector<Yardstick> yardsticks_of(const Rivals& rivals) {
  std::vector<Yardstick> found = {{.choice = "sequential", .record = rivals.find("sequential")},
                                  {.choice = "openblas", .record = rivals.find("openblas")},
                                  {.choice = "vendor library", .record = rivals.vendor()}};
  const Record* baseline = rivals.baseline();
  if (baseline != nullptr && std::ranges::count(found, baseline, &Yardstick::record) == 0) {
    found.push_back({.choice = printable(entry_name(*baseline)), .record = baseline});
  }
  std::erase_if(found, [](const Yardstick& yardstick) { return yardstick.record == nullptr; });
  return found;
}

std::string format_percent(double share) { return format_number(100 * share) + '%'; }

void write_figure(JsonWriter& json, std::string_view name, std::optional<double> value,
                  std::string (*format)(double)) {
  if (!value || !std::isfinite(*value)) return;
  json.key(name).object([&] {
    json.field("value", *value);
    json.field("text", format(*value));
  });
}

void write_ratio(JsonWriter& json, const Record& record, const Record& rival, const Rivals& rivals) {
  json.object([&] {
    const auto ratio = ratio_to(record, rival);
    if (!ratio) return;
    json.field("value", ratio->value);
    json.field("text", format_ratio(ratio->value));
    json.field("interval", format_interval(ratio->interval));
    write_figure(json, "moved", speedup_with_transfers(record, rival, rivals), format_ratio);
  });
}

/// Evenly spaced order statistics, the extremes among them, in hundredths of a percent from the median.
std::vector<double> spread_of(const Record& record, double median_s) {
  std::vector<double> sorted = record.samples_s;
  std::ranges::sort(sorted);
  std::vector<double> dots(std::min(sorted.size(), most_dots));
  for (std::size_t i = 0; i < dots.size(); ++i) {
    const double sample = sorted[i * (sorted.size() - 1) / std::max<std::size_t>(dots.size() - 1, 1)];
    dots[i] = std::round(((sample / median_s) - 1) * 1e4);
  }
  return dots;
}

void write_entry(JsonWriter& json, const Record& record, const Measured& measured,
                 std::span<const Yardstick> yardsticks) {
  json.field("name", printable(entry_name(record)));
  json.field("kind", record.kind);
  if (record.emulated) json.field("emulated", true);
  if (record.restricted.value_or(false)) json.field("restricted", true);
  json.field("verdict", name_of(record.verdict));
  json.field("reason", printable_lines(record.reason));
  json.field("route", printable(record.route));
  std::vector<std::string> doubts = doubts_about(record);
  for (std::string& doubt : doubts) doubt = printable(doubt);
  json.field("doubts", doubts);
  json.field("notes", notes_about(record, measured.rivals));
  write_figure(json, "error", record.error, format_number);
  write_figure(json, "trueError", record.true_error, format_number);

  const auto seconds = seconds_of(record);
  if (!seconds) return;
  json.field("rank", record.rank);
  json.field("errorBound", record.error_bound);
  write_figure(json, "time", seconds, format_seconds);
  write_figure(json, "rate", rate_of(record), counts_bytes(record) ? format_bandwidth : format_rate);
  if (const auto moved = time_with_transfers(record, measured.rivals))
    write_figure(json, "moved", moved->seconds, format_seconds);
  if (const auto share = share_of_limit(record, measured.run->machine)) {
    write_figure(json, "share", share, format_percent);
    write_figure(json, "peak", record.peak_flops, format_rate);
    json.field("ceiling", printable(record.ceiling));
  }
  json.field("samples", record.samples_s.size());
  json.field("spread", spread_of(record, *seconds));
  json.key("ratios").array(yardsticks, [&](const Yardstick& yardstick) {
    write_ratio(json, record, *yardstick.record, measured.rivals);
  });
}

void write_case(JsonWriter& json, const Measured& measured) {
  const Rivals& rivals = measured.rivals;
  const Case& timed_case = rivals.timed_case;
  const Record& first = *rivals.records.front();
  json.field("run", measured.run_index);
  json.field("title", title_of(timed_case));
  json.key("type").value(printable(timed_case.problem + ' ' + timed_case.dtype));
  json.key("shape").value(printable(timed_case.shape));
  json.key("op").value(printable(timed_case.op));
  json.key("input").value(printable(timed_case.input));
  json.key("mode").value(describe_mode(timed_case.mode));
  json.field("size", square_size(timed_case.shape));
  json.field("flops", first.flops);
  json.field("bytes", first.bytes);
  json.field("rateUnit", rate_unit(first));
  json.field("errorUnit", printable(first.error_unit));
  json.field("transfersBasis", transfers_basis(rivals));

  const std::vector<Yardstick> yardsticks = yardsticks_of(rivals);
  json.key("yardsticks").array(yardsticks, [&](const Yardstick& yardstick) {
    json.object([&] {
      json.field("choice", yardstick.choice);
      json.field("name", printable(entry_name(*yardstick.record)));
      json.field("recorded", yardstick.record == rivals.baseline());
    });
  });
  json.key("entries").array(rivals.records, [&](const Record* record) {
    json.object([&] { write_entry(json, *record, measured, yardsticks); });
  });
}

}  // namespace

std::string page_data(const Overview& overview) {
  const Measured* headline = overview.headline();
  JsonWriter json(2);
  json.object([&] {
    json.field("headline", headline != nullptr ? headline - overview.cases.data() : 0);
    std::size_t run_index = 0;
    json.key("runs").array(overview.runs, [&](const Run* run) {
      json.object([&] {
        json.key("name").value(overview.run_name(run_index++));
        json.key("machine").value(machine_name(run->machine));
        json.key("doubts").value(run_doubts(*run));
        json.field("bandwidth", run->machine.copy_bytes_per_s);
      });
    });
    json.key("cases").array(
        overview.cases, [&](const Measured& measured) { json.object([&] { write_case(json, measured); }); });
  });
  return std::move(json).text();
}

}  // namespace podium
