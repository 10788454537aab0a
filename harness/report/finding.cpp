#include "harness/report/finding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/base/unicode.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

/// The baseline and the vendor, or the runner-up where the champion is all of those itself.
std::vector<const Record*> yardsticks(const Rivals& rivals) {
  const Record* champion = rivals.champion();
  std::vector<const Record*> found;
  for (const Record* rival : {rivals.baseline(), rivals.vendor()}) {
    if (rival != nullptr && rival != champion && std::ranges::count(found, rival) == 0)
      found.push_back(rival);
  }
  for (const Record* rival : rivals.records) {
    if (found.empty() && rival != champion && seconds_of(*rival)) found.push_back(rival);
  }
  return found;
}

std::string against(const Record& champion, const Record& rival, const Rivals& rivals) {
  const Ratio ratio = ratio_to(champion, rival).value_or(Ratio{});
  std::vector<std::string> asides;
  if (ratio.interval) {
    asides.push_back(fmt::format("95% interval {} to {}", format_number(ratio.interval->low),
                                 format_number(ratio.interval->high)));
  }
  if (const auto moved = speedup_with_transfers(champion, rival, rivals); moved && rival.kind == "cpu") {
    asides.push_back(format_ratio(*moved) + " with transfers");
  }
  return fmt::format("{} the speed of {}{}", format_ratio(ratio.value), entry_name(rival),
                     asides.empty() ? "" : fmt::format(" ({})", fmt::join(asides, "; ")));
}

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

}  // namespace

std::string finding(const Overview& overview) {
  const Measured* headline = overview.headline();
  if (headline == nullptr) return "Nothing was timed.";
  const Rivals& rivals = headline->rivals;
  const Record& champion = *rivals.champion();
  const Machine& machine = headline->run->machine;

  const std::string place = champion.kind == "cpu" ? machine.cpu : machine_name(machine);
  const auto rate = rate_text(champion);
  std::string sentence = fmt::format(
      "{} variant {}{} runs {}, {}", place.empty() ? "The" : "On " + place + ", the", entry_name(champion),
      champion.emulated ? " (emulated arithmetic)" : "", title_of(rivals.timed_case),
      rate ? "at " + *rate : "in " + format_seconds(champion.median_s.value_or(0)));
  std::string_view joint = ": ";
  for (const Record* rival : yardsticks(rivals)) {
    sentence += joint;
    sentence += against(champion, *rival, rivals);
    joint = " and ";
  }
  return printable(sentence + '.');
}

std::string tally(const Overview& overview) {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t all = 0;
  for (const Measured* measured : overview.current()) {
    for (const Record* record : measured->rivals.records) {
      ++all;
      passed += record->verdict == Verdict::passed ? 1 : 0;
      failed += is_failure(record->verdict) ? 1 : 0;
    }
  }
  return fmt::format("Of {}, {} passed verification, {} failed and {} did not run.", counted(all, "record"),
                     passed, failed, all - passed - failed);
}

std::vector<std::string> run_doubts(const Run& run) {
  std::vector<std::string> doubts;
  if (!run.complete) doubts.emplace_back("the run did not finish");
  for (const std::string& warning : run.warnings) doubts.push_back(printable(warning));
  return doubts;
}

std::vector<std::string> doubts_beside(const Run& run, std::span<const Record* const> records) {
  std::vector<std::string> doubts = run_doubts(run);
  for (const Record* record : records) {
    for (const std::string& doubt : doubts_about(*record)) {
      if (std::ranges::count(run.warnings, doubt) == 0)
        add_once(doubts, printable(entry_name(*record) + ": " + doubt));
    }
  }
  return doubts;
}

std::vector<std::string> leading_doubts(const Overview& overview) {
  std::vector<std::string> doubts;
  if (const Measured* headline = overview.headline()) {
    std::vector<const Record*> quoted = yardsticks(headline->rivals);
    quoted.insert(quoted.begin(), headline->rivals.champion());
    doubts = doubts_beside(*headline->run, quoted);
  }
  std::vector<const Run*> runs = overview.cases.empty() ? overview.runs : std::vector<const Run*>();
  for (const Measured* measured : overview.current()) {
    if (runs.empty() || runs.back() != measured->run) runs.push_back(measured->run);
  }
  for (const Run* run : runs) {
    for (const std::string& doubt : run_doubts(*run)) add_once(doubts, doubt);
  }
  return doubts;
}

}  // namespace podium
