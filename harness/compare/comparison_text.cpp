#include "harness/compare/comparison_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "harness/base/unicode.hpp"
#include "harness/report/markdown_text.hpp"
#include "harness/report/text.hpp"
#include "harness/report/warnings.hpp"

namespace podium::regression {
namespace {

constexpr std::size_t most_warnings = 10;
constexpr double least_drift_worth_telling = 0.01;
constexpr std::array<std::string_view, 9> change_names = {"faster",       "slower",           "same",
                                                          "inconclusive", "no longer passes", "now passes",
                                                          "not timed",    "only in old",      "only in new"};

std::string outcome(const Record* record) {
  if (record == nullptr) return "";
  const auto seconds = seconds_of(*record);
  return seconds ? format_seconds(*seconds) : std::string(name_of(record->verdict));
}

std::string variant_cell(const Pair& records) {
  if (records.before == nullptr || records.after == nullptr)
    return entry_name(records.before != nullptr ? *records.before : *records.after);
  const std::string before = entry_name(*records.before);
  const std::string after = entry_name(*records.after);
  return before == after ? before : fmt::format("{} → {}", before, after);
}

Table table_of(const Comparison& comparison) {
  Table table{.columns = {{.title = "case", .align = Align::left},
                          {.title = "variant", .align = Align::left},
                          {.title = "old"},
                          {.title = "new"},
                          {.title = "new/old"},
                          {.title = "95% interval", .align = Align::left},
                          {.title = "p"},
                          {.title = "change", .align = Align::left}}};
  for (const ComparedPair& pair : comparison.pairs) {
    const auto& [before, after] = pair.records;
    std::string p_value;
    if (pair.p_value) p_value = *pair.p_value < 0.001 ? "<0.001" : fmt::format("{:.3f}", *pair.p_value);
    table.rows.push_back({title_of(before != nullptr ? *before : *after), variant_cell(pair.records),
                          outcome(before), outcome(after), pair.ratio ? format_ratio(pair.ratio->value) : "",
                          pair.ratio ? format_interval(pair.ratio->interval()) : "", p_value,
                          pair.over_limit
                              ? fmt::format("slower, over {:g}%", comparison.limit_percent)
                              : std::string(change_names.at(static_cast<std::size_t>(pair.change)))});
  }
  table.drop_empty_columns();
  return table;
}

std::vector<std::string> totals_of(const Comparison& comparison) {
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < change_names.size(); ++i) {
    const auto count = std::ranges::count(comparison.pairs, static_cast<Change>(i), &ComparedPair::change);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, change_names.at(i)));
  }
  if (counts.empty()) return {"Neither side has a record."};
  std::vector totals = {
      fmt::format("{}: {}.", counted(comparison.pairs.size(), "row"), fmt::join(counts, ", "))};
  if (const auto& mean = comparison.geometric_mean) {
    const auto timed = std::ranges::count_if(comparison.pairs,
                                             [](const ComparedPair& pair) { return pair.ratio.has_value(); });
    totals.push_back(fmt::format("Geometric mean of new/old time, over {} timed on both sides: {}{}{}",
                                 counted(static_cast<std::size_t>(timed), "row"), format_ratio(mean->value),
                                 mean->log_error ? " " : "", format_interval(mean->interval())));
  }
  return totals;
}

/// Nothing if the drift is small, or no row on that device was tested.
std::optional<std::string> drift_warning(const Comparison& comparison, bool on_cpu) {
  const auto tested_there = [&](const ComparedPair& pair) {
    return pair.p_value && (pair.records.after->kind == "cpu") == on_cpu;
  };
  const std::optional<double> drift = on_cpu ? comparison.cpu_drift : comparison.gpu_drift;
  const std::string_view device = on_cpu ? "CPU" : "GPU";
  if (std::ranges::none_of(comparison.pairs, tested_there)) return std::nullopt;
  if (!drift) {
    return fmt::format(
        "the {}'s drift between the runs could not be estimated, so the intervals leave it out; time {} in "
        "three cases or more in both, or compare two variants of one run",
        device, on_cpu ? "a built-in CPU variant" : "the vendor's library");
  }
  if (*drift < least_drift_worth_telling) return std::nullopt;
  return fmt::format(
      "the {}'s speed drifted by about {:.0f}% between the runs, which widens the intervals and can hide a "
      "slowdown; compare two variants of one run instead",
      device, 100 * std::expm1(*drift));
}

/// A GPU record that names no clock may have had any but the gate.
bool clocks_differ(const Record& before, const Record& after) {
  if (before.clock.empty() || after.clock.empty()) return before.clock == "gate" || after.clock == "gate";
  return before.clock != after.clock;
}

std::vector<std::string> clock_warnings(const Comparison& comparison) {
  std::map<std::string, std::size_t> rows;
  for (const ComparedPair& pair : comparison.pairs) {
    const auto& [before, after] = pair.records;
    if (pair.ratio && (before->kind == "cpu") == (after->kind == "cpu") && clocks_differ(*before, *after))
      ++rows[fmt::format("{}, then {}", describe_clock(*before), describe_clock(*after))];
  }
  std::vector<std::string> warnings;
  warnings.reserve(rows.size());
  for (const auto& [clocks, count] : rows) {
    warnings.push_back(fmt::format("the clock differs in {}: {}; that alone changes the time of a short call",
                                   counted(count, "row"), clocks));
  }
  return warnings;
}

/// Why rows stopped passing, and what casts doubt on those that were timed.
std::vector<std::string> notes_on(const Comparison& comparison) {
  std::vector<std::string> notes;
  for (const std::string& warning : clock_warnings(comparison)) notes.push_back("warning: " + warning);
  for (const bool on_cpu : {true, false}) {
    if (const auto warning = drift_warning(comparison, on_cpu)) notes.push_back("warning: " + *warning);
  }
  std::size_t warnings = 0;
  const auto add_warnings = [&](const Record& record, std::string_view side) {
    for (const std::string& warning : warnings_about(record)) {
      if (warnings++ >= most_warnings) continue;
      notes.push_back(
          fmt::format("warning: {} {} on {}: {}", side, entry_name(record), title_of(record), warning));
    }
  };
  for (const ComparedPair& pair : comparison.pairs) {
    const auto& [before, after] = pair.records;
    if (pair.change == Change::broken) {
      notes.push_back(fmt::format("{} {} on {}: {}", entry_name(*after), name_of(after->verdict),
                                  title_of(*after), after->reason));
    } else if (pair.ratio) {
      add_warnings(*before, "old");
      add_warnings(*after, "new");
    }
  }
  if (warnings > most_warnings) notes.push_back("and " + counted(warnings - most_warnings, "more warning"));
  return notes;
}

}  // namespace

std::string comparison_text(const Comparison& comparison, std::span<const std::string> warnings,
                            TextStyle style) {
  std::vector<std::string> lines = totals_of(comparison);
  for (const std::string& warning : warnings) lines.push_back("warning: " + warning);
  for (const std::string& note : notes_on(comparison)) lines.push_back(note);

  const bool markdown = style == TextStyle::markdown;
  const Table table = table_of(comparison);
  std::string out;
  if (!table.rows.empty()) out = (markdown ? markdown_table(table) : plain_table(table)) + '\n';
  for (const std::string& line : lines)
    out += (markdown ? "- " + markdown_text(line) : printable(line)) + '\n';
  return out;
}

}  // namespace podium::regression
