// What casts doubt on figures, and what a reader should know of them though it casts none.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/report/measured_case.hpp"

namespace podium {

/// The record's warnings, and those that its samples call for.
std::vector<std::string> warnings_about(const Record& record);

/// Those about every figure of the run.
std::vector<std::string> warnings_about(const Run& run);

/// Each warning about the records once, after the names of those that have it, unless it is the run's too.
std::vector<std::string> named_warnings(const Run& run, std::span<const Record* const> records);

/// Whether a GPU record is bound by its launches, or had another clock than its rivals.
std::vector<std::string> notes_about(const Record& record, const MeasuredCase& measured);

}  // namespace podium
