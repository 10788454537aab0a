#include "harness/report/standings_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/base/unicode.hpp"
#include "harness/report/groups.hpp"
#include "harness/report/text.hpp"
#include "harness/report/warnings.hpp"

namespace podium {
namespace {

std::string if_known(const std::optional<double>& value, std::string (*format)(double)) {
  return value ? format(*value) : "";
}

bool is_restricted(const Record* record) { return record->restricted.value_or(false); }

/// The share of the peak is for those who are tuning a kernel.
std::optional<double> shown_share(const Record& record, const MeasuredCase& measured) {
  return measured.submissions.empty() ? std::nullopt : share_of_peak(record);
}

std::vector<std::string> standings_row(const Record& record, const MeasuredCase& measured) {
  const bool timed = seconds_of(record).has_value();
  const Record* baseline = measured.baseline;
  const bool compared = timed && &record != baseline;
  const auto rate = rate_of(record);
  return {
      timed && record.rank ? std::to_string(*record.rank) : "",
      marked_name(record),
      timed ? if_known(seconds_of(record), format_seconds)
            : if_known(record.unverified_median_s, [](double s) { return "(" + format_seconds(s) + ")"; }),
      rate ? format_number(*rate / 1e9) : "",
      if_known(shown_share(record, measured), format_percent),
      timed ? if_known(record.speedup, format_ratio) : "",
      compared ? format_interval(record.speedup_interval) : "",
      baseline != nullptr ? if_known(speedup_with_transfers(record, *baseline, measured), format_ratio) : "",
      timed && record.vendor != record.baseline ? if_known(record.vendor_ratio, format_ratio) : "",
      if_known(record.error, format_number),
      if_known(record.true_error, format_number),
      std::string(name_of(record.verdict)),
  };
}

std::string first_filled(const MeasuredCase& measured, std::string Record::* field) {
  const auto found =
      std::ranges::find_if(measured.records, [&](const Record* r) { return !(r->*field).empty(); });
  return found == measured.records.end() ? "" : printable((*found)->*field);
}

}  // namespace

std::string marked_name(const Record& record) {
  return printable(entry_name(record)) + (record.emulated ? "*" : "") +
         (is_restricted(&record) ? " (restricted)" : "");
}

std::string flagged_name(const Record& record) {
  return marked_name(record) + (warnings_about(record).empty() ? "" : " †");
}

std::string ceiling_name(const Record& record) {
  return (record.ceiling.empty() ? "peak" : printable(record.ceiling)) + (record.emulated ? "*" : "");
}

Table standings_table(const MeasuredCase& measured) {
  Table table{.columns = {{.title = "#"},
                          {.title = "variant", .align = Align::left},
                          {.title = "time"},
                          {.title = "G" + rate_unit(*measured.records.front())},
                          {.title = "of peak"},
                          {.title = "vs " + first_filled(measured, &Record::baseline)},
                          {.title = "95% interval", .align = Align::left},
                          {.title = "+transfers"},
                          {.title = "vs " + first_filled(measured, &Record::vendor)},
                          {.title = "error"},
                          {.title = "true error"},
                          {.title = "verdict", .align = Align::left}}};
  for (const Record* record : measured.records) table.rows.push_back(standings_row(*record, measured));
  table.drop_empty_columns();
  return table;
}

std::string transfers_basis(const MeasuredCase& measured) {
  bool timed = false;
  bool summed = false;
  for (const Record* record : measured.records) {
    if (const auto time = time_with_transfers(*record, measured)) (time->measured ? timed : summed) = true;
  }
  if (timed) return summed ? "timed host to host or with the copies' time added" : "timed host to host";
  return summed ? "the copies' time added" : "";
}

std::vector<std::string> table_legend(const MeasuredCase& measured) {
  std::vector<std::string> legend;
  if (std::ranges::any_of(measured.records, &Record::emulated)) legend.emplace_back("* emulated arithmetic");
  if (std::ranges::any_of(measured.records, is_restricted))
    legend.emplace_back("restricted: takes only the inputs that it declares");
  if (const std::string basis = transfers_basis(measured); !basis.empty() && measured.baseline != nullptr) {
    legend.push_back("+transfers: the speed-up, " + basis);
  }
  if (const std::string unit = first_filled(measured, &Record::error_unit); !unit.empty()) {
    legend.push_back("error unit: " + unit);
  }
  if (std::ranges::any_of(measured.records, [](const Record* r) { return r->true_error.has_value(); }))
    legend.emplace_back("true error: of sampled elements, against double-double");
  return legend;
}

std::vector<Note> table_notes(const MeasuredCase& measured) {
  using Saying = std::pair<std::string, std::string>;  // The subject, with {} for the names, and the text.
  Groups<Saying, std::vector<std::string>> sayings;
  const auto add = [&](const Record& record, const Saying& saying) {
    sayings[saying].push_back(printable(entry_name(record)));
  };
  for (const Record* record : measured.records) {
    if (record->verdict != Verdict::passed && !record->reason.empty())
      add(*record, {"{} " + std::string(name_of(record->verdict)), record->reason});
    for (const std::string& warning : warnings_about(*record)) add(*record, {"warning for {}", warning});
    for (const std::string& note : notes_about(*record, measured)) add(*record, {"note on {}", note});
  }

  std::vector<Note> notes;
  for (const auto& [saying, names] : sayings) {
    const auto& [subject, text] = saying;
    const std::string who = names.size() > 2 && names.size() == measured.records.size()
                                ? "all"
                                : fmt::format("{}", fmt::join(names, ", "));
    notes.push_back({.subject = fmt::format(fmt::runtime(subject), who),
                     .text = printable_lines(text.substr(0, text.find_last_not_of(" \r\n") + 1))});
  }
  return notes;
}

}  // namespace podium
