#include "harness/report/versions.hpp"

#include "harness/report/groups.hpp"
#include "harness/report/standings_table.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

constexpr std::size_t most_versions = 16;

}  // namespace

std::vector<const Record*> versions_of(const MeasuredCase& measured) {
  Groups<std::string, const Record*> fastest;
  for (const Record* record : measured.submissions) {
    if (!seconds_of(*record)) continue;
    const Record*& kept = fastest[record->variant];
    if (kept == nullptr || record->median_s < kept->median_s) kept = record;
  }
  std::vector<const Record*> versions;
  if (fastest.size() < 2 || fastest.size() > most_versions) return versions;
  for (const auto& [name, record] : fastest) versions.push_back(record);
  return versions;
}

const Record* first_version(const MeasuredCase& measured) {
  const std::vector<const Record*> versions = versions_of(measured);
  return versions.empty() ? nullptr : versions.front();
}

CaptionedTable steps_table(const MeasuredCase& measured) {
  Table table{.columns = {{.title = "version", .align = Align::left},
                          {.title = "time"},
                          {.title = "rate"},
                          {.title = "of peak"},
                          {.title = "step"},
                          {.title = "95% interval", .align = Align::left},
                          {.title = "in all"}}};
  const std::vector<const Record*> versions = versions_of(measured);
  for (std::size_t i = 0; i < versions.size(); ++i) {
    const Record& version = *versions[i];
    const auto step = i > 0 ? ratio_to(version, *versions[i - 1]) : std::nullopt;
    const auto share = share_of_peak(version);
    table.rows.push_back({flagged_name(version), format_seconds(*version.median_s),
                          rate_text(version).value_or(""), share ? format_percent(*share) : "",
                          step ? format_ratio(step->value) : "", step ? format_interval(step->interval) : "",
                          format_ratio(ratio_to(version, *versions.front())->value)});
  }
  table.drop_empty_columns();
  return {.table = table,
          .caption = "The submissions in the order entered, on " + measured.title() +
                     ". A step is the speed-up over the version before."};
}

}  // namespace podium
