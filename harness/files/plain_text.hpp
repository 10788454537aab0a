// Text without a banner is square text or a table. Whether its first number is an order tells which.
#pragma once

#include <cstdint>

#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

Reading read_plain_text(const Scanner& text, std::uint64_t max_bytes, const ReadOptions& options);

/// Whether the text is one row or one column whose first number could be an order, so that both layouts may
/// read it.
bool is_line_of_numbers(const Scanner& text);

}  // namespace podium::files
