// NIST's Matrix Market exchange format, in every format, field and symmetry.
#pragma once

#include <cstdint>

#include "harness/files/matrix_file.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

/// Whether the banner comes before the first number.
bool is_matrix_market(Scanner text);

FileMatrix read_matrix_market(Scanner text, std::uint64_t max_bytes);

}  // namespace podium::files
