// The one place where a size that a file claims becomes memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/files/matrix_file.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

/// What a header says of the matrix, and where in the text it does so.
struct Extent {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  bool is_complex = false;
  std::size_t offset = 0;
};

/// Fails if the matrix is empty or needs more than `max_bytes`. After this, rows * cols cannot overflow.
void check_extent(const Scanner& text, const Extent& extent, std::uint64_t max_bytes);

/// A matrix of zeros, for an extent that has been checked.
FileMatrix allocate(const Scanner& text, const Extent& extent);

}  // namespace podium::files
