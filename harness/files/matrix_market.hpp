// NIST's Matrix Market exchange format, in every format, field and symmetry.
#pragma once

#include <cstdint>

#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

/// Whether the banner comes before the first number.
bool is_matrix_market(Scanner text);

Reading read_matrix_market(Scanner text, std::uint64_t max_bytes, const ReadOptions& options);

}  // namespace podium::files
