// Quantities in words, written one way everywhere so that all outputs agree to the digit.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace podium {

/// Three significant digits, or all those of the whole part: "0.0123", "47.4", "51683".
std::string format_number(double value);

std::string format_seconds(double seconds);        ///< "2.66 ms"
std::string format_bytes(double bytes);            ///< "1.50 GiB"
std::string format_rate(double flops_per_s);       ///< "51.7 TFLOP/s"
std::string format_bandwidth(double bytes_per_s);  ///< "2950 GB/s"
std::string format_ratio(double ratio);            ///< "47.4×"

/// "1 record", "2 records".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace podium
