// How the CPU rivals of a task speed up with more threads.
#pragma once

#include <optional>
#include <vector>

#include "harness/report/measured_case.hpp"
#include "harness/report/table.hpp"

namespace podium {

struct ScalingPoint {
  const MeasuredCase* measured = nullptr;
  const Record* record = nullptr;
  int threads = 0;
  double speedup = 0;     ///< Over the same rival on the fewest threads.
  double efficiency = 0;  ///< That, over the ratio of the two counts.
  /// The share of one thread's time that Amdahl's law would have to call serial: Karp and Flatt's metric.
  std::optional<double> serial_fraction;
};

/// A curve for each CPU rival that was timed on the fewest of the case's counts and on another. Submissions
/// come first.
std::vector<std::vector<ScalingPoint>> scaling_of(const MeasuredCase& measured);

/// "1 thread", or whatever the fewest were.
std::string fewest_threads(const MeasuredCase& measured);

/// The case's title without its count of threads.
std::string scaling_title(const MeasuredCase& measured);

/// It has no rows if there is no curve.
CaptionedTable scaling_table(const MeasuredCase& measured);

}  // namespace podium
