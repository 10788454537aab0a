// What the records of one entry, over all of a problem's types and sizes, come to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/results/record.hpp"

namespace podium::contest {

struct Outcome {
  Verdict verdict = Verdict::skipped;
  std::string reason;  ///< One line.
  double time_s = 0;   ///< The sum of its medians.
  Estimate speedup;    ///< The geometric mean of its speed-ups.
  /// The same, with only the error that matters against a rival. One that was timed in the same rounds shares
  /// the baseline's error, which then cancels.
  Estimate standing;
  std::vector<std::string> warnings;
};

enum class Timed : std::uint8_t { apart, together };

/// Each of the entry's records must follow its baseline's.
Outcome outcome_of(std::span<const Record> records, const std::string& entry, Timed timed);

Estimate geometric_mean(std::span<const Estimate> estimates);

/// Whether a speed-up is greater beyond doubt.
inline bool surely_ahead(const Estimate& speedup, const Estimate& other) {
  return surely_faster(other, speedup);
}

/// "3.21×" for a pass, and else the verdict.
std::string summary_of(const Outcome& outcome);

/// The first line of a reason, cut to a length that suits a board.
std::string headline(std::string_view reason);

}  // namespace podium::contest
