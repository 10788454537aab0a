// The figures that follow from a record, or from two.
#pragma once

#include <optional>
#include <string>

#include "harness/results/record.hpp"

namespace podium {

inline bool is_submission(const Record& record) { return !record.source.empty(); }

inline bool ran_on_cpu(const Record& record) { return record.kind == "cpu"; }

/// The median, if the record passed and was timed.
std::optional<double> seconds_of(const Record& record);

std::optional<double> flops_per_s(const Record& record);

/// Whether the problem's speed is stated in bytes, not operations.
inline bool counts_bytes(const Record& record) { return record.rate_in_bytes.value_or(false); }

/// "FLOP/s" or "B/s".
std::string rate_unit(const Record& record);

/// In that unit.
std::optional<double> rate_of(const Record& record);

/// With its unit, or nothing.
std::optional<std::string> rate_text(const Record& record);

struct Ratio {
  double value = 0;
  std::optional<Interval> interval;
};

/// How many times faster `record` is than its rival: the recorded figure where there is one.
std::optional<Ratio> ratio_to(const Record& record, const Record& rival);

/// The measured bandwidth of the memory that the record's operands were in.
std::optional<double> bandwidth_for(const Record& record, const Machine& machine);

/// The rate as a share of the record's own measured peak in that unit.
std::optional<double> share_of_peak(const Record& record);

/// The rate as a share of the lower of the arithmetic ceiling and the memory ceiling at this intensity.
std::optional<double> share_of_limit(const Record& record, const Machine& machine);

}  // namespace podium
