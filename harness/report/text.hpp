// Figures and names as every report writes them, so that all formats agree to the digit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/results/identity.hpp"
#include "harness/results/statistics.hpp"

namespace podium {

/// Three significant digits, or all those of the whole part: "0.0123", "47.4", "51683".
std::string format_number(double value);

std::string format_seconds(double seconds);        ///< "2.66 ms"
std::string format_bytes(double bytes);            ///< "1.50 GiB"
std::string format_rate(double flops_per_s);       ///< "51.7 TFLOP/s"
std::string format_bandwidth(double bytes_per_s);  ///< "2950 GB/s"
std::string format_ratio(double ratio);            ///< "47.4×"

/// "[46.1, 48.0]", or nothing.
std::string format_interval(const std::optional<Interval>& interval);

/// "1 record", "2 records".
std::string counted(std::size_t count, std::string_view noun);

/// What a timing mode means, as in "cold cache".
std::string describe_mode(std::string_view mode);

/// "gemm f32 4096x4096x4096 nt, cold cache, input A.mtx".
std::string title_of(const Case& timed_case);

}  // namespace podium
