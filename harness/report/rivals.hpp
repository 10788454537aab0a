// The records of one case, and the figures that follow from them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/results/identity.hpp"
#include "harness/results/record.hpp"

namespace podium {

/// A view of records, which must outlive it.
struct Rivals {
  Case timed_case;
  std::vector<const Record*> records;       ///< Fastest first, then those without a time.
  std::vector<const Record*> host_records;  ///< The same task timed host to host, if it was.
  bool gated = false;                       ///< Whether any record was timed behind the gate.

  /// The timed record with this entry name, or null.
  [[nodiscard]] const Record* find(std::string_view name) const;
  [[nodiscard]] const Record* baseline() const;
  [[nodiscard]] const Record* vendor() const;

  /// `best`, else the fastest own variant, else the fastest. Null if none has a time.
  [[nodiscard]] const Record* champion() const;
};

/// One Rivals for each case, in order of first appearance.
std::vector<Rivals> group_rivals(std::span<const Record> records);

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

/// The rate as a share of the lower of the arithmetic ceiling and the memory ceiling at this intensity.
std::optional<double> share_of_limit(const Record& record, const Machine& machine);

/// The record's time with its operands starting and ending in host memory.
struct TimeWithTransfers {
  double seconds = 0;
  bool measured = false;  ///< Timed host to host, rather than summed from the median and `transfer_s`.
};

/// Nothing for a record on the CPU or in host mode, whose median already is that time.
std::optional<TimeWithTransfers> time_with_transfers(const Record& record, const Rivals& rivals);

/// The speed-up when both sides pay for their transfers.
std::optional<double> speedup_with_transfers(const Record& record, const Record& other, const Rivals& rivals);

/// The record's warnings, and those that its samples call for.
std::vector<std::string> doubts_about(const Record& record);

/// What a reader should know of a GPU record's clock, though it casts no doubt on the time.
std::vector<std::string> notes_about(const Record& record, const Rivals& rivals);

}  // namespace podium
