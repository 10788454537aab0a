// Square text: the order n, then n * n numbers by rows, with any white space between them.
#pragma once

#include <cstdint>

#include "harness/files/matrix_file.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

/// Whether the text begins with a number that is not merely the first cell of a table.
bool is_square_text(Scanner text);

FileMatrix read_square_text(Scanner text, std::uint64_t max_bytes);

}  // namespace podium::files
