#include "harness/report/headline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/base/unicode.hpp"
#include "harness/report/groups.hpp"
#include "harness/report/text.hpp"
#include "harness/report/versions.hpp"
#include "harness/report/warnings.hpp"

namespace podium {
namespace {

/// The subject's first version, the baseline and the library; or the runner-up if it is all of those itself.
std::vector<const Record*> quoted_rivals(const MeasuredCase& measured) {
  const Record* subject = measured.subject;
  std::vector<const Record*> quoted = {
      first_version(measured), measured.baseline,
      is_submission(*subject) ? measured.library_for(*subject) : measured.vendor};
  std::erase_if(quoted, [&](const Record* rival) { return rival == nullptr || rival == subject; });
  for (const Record* rival : measured.records) {
    if (quoted.empty() && rival != subject && seconds_of(*rival)) quoted.push_back(rival);
  }
  return distinct(quoted);
}

std::string against(const Record& rival, const MeasuredCase& measured) {
  const Ratio ratio = ratio_to(*measured.subject, rival).value_or(Ratio{});
  std::vector<std::string> asides;
  if (ratio.interval) {
    asides.push_back(fmt::format("95% interval {} to {}", format_number(ratio.interval->low),
                                 format_number(ratio.interval->high)));
  }
  if (const auto moved = speedup_with_transfers(*measured.subject, rival, measured);
      moved && ran_on_cpu(rival)) {
    asides.push_back(format_ratio(*moved) + " with transfers");
  }
  return fmt::format("{} the speed of {}{}", format_ratio(ratio.value), entry_name(rival),
                     asides.empty() ? "" : fmt::format(" ({})", fmt::join(asides, "; ")));
}

std::string speed_sentence(const MeasuredCase& measured) {
  const Record& subject = *measured.subject;
  const std::string device = device_name(subject, measured.run->machine);
  const auto rate = rate_text(subject);
  std::string sentence =
      fmt::format("{} {} {}{} runs {}, {}", device.empty() ? "The" : "On " + device + ", the",
                  is_submission(subject) ? "submission" : "variant", entry_name(subject),
                  subject.emulated ? " (emulated arithmetic)" : "", title_of(subject),
                  rate ? "at " + *rate : "in " + format_seconds(subject.median_s.value_or(0)));
  if (const auto share = share_of_peak(subject); share && is_submission(subject))
    sentence += fmt::format(" ({} of peak)", format_percent(*share));
  const std::vector<const Record*> quoted = quoted_rivals(measured);
  for (const Record* rival : quoted) {
    const std::string_view joint = rival == quoted.back() ? " and " : ", ";
    sentence.append(rival == quoted.front() ? ": " : joint) += against(*rival, measured);
  }
  return sentence + '.';
}

}  // namespace

std::string headline(const Overview& overview) {
  const MeasuredCase* lead = overview.lead;
  const auto entered =
      std::ranges::find_if(overview.current, [](const MeasuredCase* c) { return !c->submissions.empty(); });
  if (entered != overview.current.end() && (lead == nullptr || !is_submission(*lead->subject))) {
    const Record& first = *(*entered)->submissions.front();
    return printable(fmt::format("No submission was timed: {} has the verdict {} on {}.", entry_name(first),
                                 name_of(first.verdict), (*entered)->title()));
  }
  return lead == nullptr ? "Nothing was timed." : printable(speed_sentence(*lead));
}

std::string tally(const Overview& overview) {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t all = 0;
  for (const MeasuredCase* measured : overview.current) {
    for (const Record* record : measured->records) {
      ++all;
      passed += record->verdict == Verdict::passed ? 1 : 0;
      failed += is_failure(record->verdict) ? 1 : 0;
    }
  }
  return fmt::format("Of {}, {} passed verification, {} failed and {} did not run.", counted(all, "record"),
                     passed, failed, all - passed - failed);
}

std::vector<std::string> leading_warnings(const Overview& overview) {
  std::vector<std::string> warnings;
  for (const std::size_t index : overview.current_runs())
    std::ranges::move(warnings_about(*overview.runs[index]), std::back_inserter(warnings));
  if (const MeasuredCase* lead = overview.lead) {
    std::vector<const Record*> quoted = quoted_rivals(*lead);
    quoted.insert(quoted.begin(), lead->subject);
    std::ranges::move(named_warnings(*lead->run, quoted), std::back_inserter(warnings));
  }
  return distinct(warnings);
}

}  // namespace podium
