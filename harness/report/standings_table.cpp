#include "harness/report/standings_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "harness/base/unicode.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

std::string if_known(const std::optional<double>& value, std::string (*format)(double)) {
  return value ? format(*value) : "";
}

bool is_restricted(const Record* record) { return record->restricted.value_or(false); }

std::vector<std::string> standings_row(const Record& record, const Rivals& rivals) {
  const bool timed = seconds_of(record).has_value();
  const Record* baseline = rivals.baseline();
  const bool compared = timed && &record != baseline;
  const auto rate = rate_of(record);
  return {
      timed && record.rank ? std::to_string(*record.rank) : "",
      marked_name(record),
      if_known(seconds_of(record), format_seconds),
      rate ? format_number(*rate / 1e9) : "",
      timed ? if_known(record.speedup, format_ratio) : "",
      compared ? format_interval(record.speedup_interval) : "",
      baseline != nullptr ? if_known(speedup_with_transfers(record, *baseline, rivals), format_ratio) : "",
      timed && record.vendor != record.baseline ? if_known(record.vendor_ratio, format_ratio) : "",
      if_known(record.error, format_number),
      if_known(record.true_error, format_number),
      std::string(name_of(record.verdict)),
  };
}

std::string first_filled(const Rivals& rivals, std::string Record::* field) {
  const auto found =
      std::ranges::find_if(rivals.records, [&](const Record* r) { return !(r->*field).empty(); });
  return found == rivals.records.end() ? "" : printable((*found)->*field);
}

}  // namespace

std::string marked_name(const Record& record) {
  return printable(entry_name(record)) + (record.emulated ? "*" : "") +
         (is_restricted(&record) ? " (restricted)" : "");
}

Table standings_table(const Rivals& rivals) {
  Table table{.columns = {{.title = "#"},
                          {.title = "variant", .align = Align::left},
                          {.title = "time"},
                          {.title = "G" + rate_unit(*rivals.records.front())},
                          {.title = "vs " + first_filled(rivals, &Record::baseline)},
                          {.title = "95% interval", .align = Align::left},
                          {.title = "+transfers"},
                          {.title = "vs " + first_filled(rivals, &Record::vendor)},
                          {.title = "error"},
                          {.title = "true error"},
                          {.title = "verdict", .align = Align::left}}};
  for (const Record* record : rivals.records) table.rows.push_back(standings_row(*record, rivals));
  table.drop_empty_columns();
  return table;
}

std::string transfers_basis(const Rivals& rivals) {
  bool measured = false;
  bool summed = false;
  for (const Record* record : rivals.records) {
    if (const auto time = time_with_transfers(*record, rivals)) (time->measured ? measured : summed) = true;
  }
  if (measured) return summed ? "timed host to host or with the copies' time added" : "timed host to host";
  return summed ? "the copies' time added" : "";
}

std::vector<std::string> table_legend(const Rivals& rivals) {
  std::vector<std::string> legend;
  if (std::ranges::any_of(rivals.records, &Record::emulated)) legend.emplace_back("* emulated arithmetic");
  if (std::ranges::any_of(rivals.records, is_restricted))
    legend.emplace_back("restricted: takes only the inputs that it declares");
  if (const std::string basis = transfers_basis(rivals); !basis.empty() && rivals.baseline() != nullptr) {
    legend.push_back("+transfers: the speed-up, " + basis);
  }
  if (const std::string unit = first_filled(rivals, &Record::error_unit); !unit.empty()) {
    legend.push_back("error unit: " + unit);
  }
  if (std::ranges::any_of(rivals.records, [](const Record* r) { return r->true_error.has_value(); }))
    legend.emplace_back("true error: of sampled elements, against double-double");
  return legend;
}

std::vector<Note> table_notes(const Rivals& rivals) {
  using Saying = std::pair<std::string, std::string>;  // The subject, with {} for the names, and the text.
  std::vector<Saying> sayings;
  std::map<Saying, std::vector<std::string>> names_of;
  const auto add = [&](const Record& record, const Saying& saying) {
    std::vector<std::string>& names = names_of[saying];
    if (names.empty()) sayings.push_back(saying);
    names.push_back(printable(entry_name(record)));
  };
  for (const Record* record : rivals.records) {
    if (record->verdict != Verdict::passed && !record->reason.empty())
      add(*record, {"{} " + std::string(name_of(record->verdict)), record->reason});
    for (const std::string& doubt : doubts_about(*record)) add(*record, {"warning for {}", doubt});
    for (const std::string& note : notes_about(*record, rivals)) add(*record, {"note on {}", note});
  }

  std::vector<Note> notes;
  for (const Saying& saying : sayings) {
    const auto& [subject, text] = saying;
    const std::vector<std::string>& names = names_of.at(saying);
    const std::string who = names.size() > 2 && names.size() == rivals.records.size()
                                ? "all"
                                : fmt::format("{}", fmt::join(names, ", "));
    notes.push_back({.subject = fmt::format(fmt::runtime(subject), who),
                     .text = printable_lines(text.substr(0, text.find_last_not_of(" \r\n") + 1))});
  }
  return notes;
}

}  // namespace podium
