// Intervals and the names of cases, as every report writes them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/base/format.hpp"
#include "harness/results/identity.hpp"
#include "harness/results/statistics.hpp"

namespace podium {

/// "[46.1, 48.0]", or nothing.
std::string format_interval(const std::optional<Interval>& interval);

/// What a timing mode means, as in "cold cache".
std::string describe_mode(std::string_view mode);

/// What timed the record, as in "the events clock".
std::string describe_clock(const Record& record);

/// "gemm f32 4096x4096x4096 nt, cold cache, input A.mtx".
std::string title_of(const Case& timed_case);

}  // namespace podium
