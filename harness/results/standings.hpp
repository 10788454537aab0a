// How the rivals of one case stand against each other.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "harness/results/record.hpp"

namespace podium {

/// The record's median and its error. Nothing unless it passed and was timed.
std::optional<Estimate> time_of(const Record& record);

/// How many times faster `record` is than `other`: exactly 1 for itself, and nothing unless both have times.
std::optional<Estimate> speedup_over(const Record& record, const Record& other);

/// Fills the medians, speed-ups, vendor ratios and ranks from the samples, and takes the times from records
/// that did not pass. With no baseline requested it is `openblas`, else the vendor, else the first that
/// passed. If the requested one did not pass, each record gets a warning in place of a speed-up.
void rank_records(std::span<Record> same_task_and_mode, std::string_view requested_baseline);

}  // namespace podium
