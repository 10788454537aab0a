// The records of one case of one run.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/report/speed.hpp"
#include "harness/results/identity.hpp"

namespace podium {

struct MeasuredCase;
using Cases = std::span<const MeasuredCase* const>;

/// A view of records, which must outlive it.
struct MeasuredCase {
  Case id;
  std::vector<const Record*> records;      ///< Fastest first, then those without a time.
  std::vector<const Record*> submissions;  ///< In the order entered.

  // Only records that have a time.
  std::map<std::string, const Record*> by_name;
  std::map<std::string, const Record*> host_to_host;  ///< Those of the same task in host mode.
  const Record* baseline = nullptr;
  const Record* vendor = nullptr;
  const Record* subject =
      nullptr;  ///< The fastest submission, `best`, the fastest own variant or the fastest.

  bool flushed = false;  ///< Whether any rival met a flushed cache.
  bool gated = false;    ///< Whether any was timed behind the gate.

  // An Overview fills the rest.
  const Run* run = nullptr;
  std::size_t run_index = 0;
  std::string run_name;
  bool current = true;  ///< False if a later run on the same machine has all of its rivals.
  Cases shapes;         ///< The cases of its run that differ from it in nothing but their shape.
  Cases thread_counts;  ///< Likewise in their count of threads, fewest first.
  Cases history;        ///< The same case in every run that has it, oldest first.
  /// A number for each rival of its problem and type, submissions first, that holds throughout a report.
  const std::map<std::string, std::size_t>* numbers = nullptr;

  /// The timed record of this rival, or null.
  [[nodiscard]] const Record* find(const std::string& name) const;

  /// The library that a record is held against: the vendor's on the GPU, OpenBLAS on the CPU. May be null.
  [[nodiscard]] const Record* library_for(const Record& record) const;

  [[nodiscard]] std::string title() const;
};

/// In order of first appearance.
std::vector<MeasuredCase> group_by_case(std::span<const Record> records);

/// The submissions in the order entered, then the built-in variants, fastest first.
std::vector<const Record*> submissions_first(const MeasuredCase& measured);

/// The case's title without its shape.
std::string all_shapes_title(const MeasuredCase& measured);

/// The record's time with its operands starting and ending in host memory.
struct TimeWithTransfers {
  double seconds = 0;
  bool measured = false;  ///< Timed host to host, rather than summed from the median and `transfer_s`.
};

/// Nothing for a record on the CPU or in host mode, whose median already is that time.
std::optional<TimeWithTransfers> time_with_transfers(const Record& record, const MeasuredCase& measured);

/// The speed-up when both sides pay for their transfers.
std::optional<double> speedup_with_transfers(const Record& record, const Record& other,
                                             const MeasuredCase& measured);

}  // namespace podium
