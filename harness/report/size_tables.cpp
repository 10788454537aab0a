#include "harness/report/size_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/report/groups.hpp"
#include "harness/report/overview.hpp"
#include "harness/report/standings_table.hpp"
#include "harness/report/text.hpp"
#include "harness/report/warnings.hpp"

namespace podium {
namespace {

/// Empty if the record lacks the quantity.
std::string figure_of(const Record& record, Quantity quantity) {
  if (!seconds_of(record)) return "";
  if (quantity == Quantity::time) return format_seconds(*record.median_s);
  if (quantity == Quantity::speedup) return record.speedup ? format_ratio(*record.speedup) : "";
  const auto rate = rate_of(record);
  return rate ? format_number(*rate / 1e9) : "";
}

std::string describe(Quantity quantity, Cases cases) {
  if (quantity == Quantity::time) return "Median time";
  if (quantity == Quantity::rate) return "G" + rate_unit(*cases.front()->records.front());
  std::vector<std::string> baselines;
  for (const MeasuredCase* measured : cases) {
    if (measured->baseline != nullptr) baselines.push_back(entry_name(*measured->baseline));
  }
  return fmt::format("Speed-up over {}", fmt::join(distinct(baselines), " or "));
}

}  // namespace

CaptionedTable size_table(const MeasuredCase& measured, Quantity quantity) {
  const Cases cases = measured.shapes;
  Table table{.columns = {{.title = "variant", .align = Align::left}}};
  Groups<std::string, std::vector<std::string>> rows;
  bool any_figure = false;
  bool emulated = false;
  std::vector<const Record*> records;
  for (std::size_t column = 0; column < cases.size(); ++column) {
    table.columns.push_back({.title = size_label(cases[column]->id.shape)});
    for (const Record* record : submissions_first(*cases[column])) {
      if (record->verdict != Verdict::passed && !is_failure(record->verdict) && !is_submission(*record))
        continue;
      std::string cell = figure_of(*record, quantity);
      any_figure = any_figure || !cell.empty();
      emulated = emulated || record->emulated;
      if (!cell.empty())
        cell += fmt::format("{}{}", record->emulated ? "*" : "", warnings_about(*record).empty() ? "" : " †");
      auto& row = rows[entry_name(*record) + (record->restricted.value_or(false) ? " (restricted)" : "")];
      row.resize(cases.size());
      row[column] = record->verdict == Verdict::passed ? cell : std::string(name_of(record->verdict));
      records.push_back(record);
    }
  }
  if (!any_figure && quantity != Quantity::time) return {};
  for (auto& [name, row] : rows) {
    row.insert(row.begin(), name);
    table.rows.push_back(std::move(row));
  }
  std::string caption = fmt::format("{} by size: {}.{}", describe(quantity, cases),
                                    all_shapes_title(measured), emulated ? " * Emulated arithmetic." : "");
  std::vector<std::string> warnings = abridged(named_warnings(*measured.run, records), 3);
  if (quantity != Quantity::time && !warnings.empty()) warnings = {"Its time has a warning"};
  for (const std::string& warning : warnings) caption += fmt::format(" † {}.", warning);
  return {.table = std::move(table), .caption = caption};
}

}  // namespace podium
