// What the records of one entry, over all of a problem's types and sizes, come to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/results/record.hpp"

namespace podium::contest {

/// A speed-up, with the errors that matter against a rival's.
struct Merit {
  Estimate leading;  ///< How much lower it might be.
  /// How much higher it might be: never more than its fastest call shows, or an entry could tie with a faster
  /// one by dawdling in some of its calls.
  Estimate chasing;
};

/// How fast an entry works.
struct Rate {
  double per_s = 0;
  bool in_bytes = false;  ///< Else in operations.

  [[nodiscard]] std::string text() const;  ///< Empty if there is none.
};

/// Of a record that passed.
Rate stated_rate(const Record& record);

struct Outcome {
  Verdict verdict = Verdict::skipped;
  std::string reason;  ///< One line.
  double time_s = 0;   ///< The sum of its medians.
  Estimate speedup;    ///< The geometric mean of its speed-ups.
  Rate rate;           ///< The mean of its rates.
  Merit merit;  ///< Among entries that were timed together, the baseline's error cancels and is left out.
  std::vector<std::string> warnings;
};

enum class Timed : std::uint8_t { apart, together };

/// Each of the entry's records must follow its baseline's.
Outcome outcome_of(std::span<const Record> records, const std::string& entry, Timed timed);

Estimate geometric_mean(std::span<const Estimate> estimates);
Merit geometric_mean(std::span<const Merit> merits);

/// Whether a speed-up is greater beyond doubt.
inline bool surely_ahead(const Merit& merit, const Merit& other) {
  return surely_faster(other.chasing, merit.leading);
}

/// "3.21×" for a pass, and else the verdict.
std::string summary_of(const Outcome& outcome);

/// The first line of a reason, cut to a length that suits a board.
std::string headline(std::string_view reason);

}  // namespace podium::contest
