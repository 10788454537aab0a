// Square text: the order n, then n * n numbers by rows, with any white space between them. In a system, the n
// numbers of b follow.
#pragma once

#include <cstdint>

#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

/// Whether so many numbers may follow that order.
bool fits_order(std::int64_t order, std::int64_t count, Expect expect);

Reading read_square_text(const Scanner& top, std::uint64_t max_bytes, const ReadOptions& options);

}  // namespace podium::files
