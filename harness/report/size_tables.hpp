// Tables of rival by size, for the cases that differ in nothing but their shape.
#pragma once

#include <cstdint>

#include "harness/report/measured_case.hpp"
#include "harness/report/table.hpp"

namespace podium {

enum class Quantity : std::uint8_t { time, rate, speedup };

/// A rival that did not pass has its verdict. The table has no rows if no rival has the quantity.
CaptionedTable size_table(const MeasuredCase& measured, Quantity quantity);

}  // namespace podium
