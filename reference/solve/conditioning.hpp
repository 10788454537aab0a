// What a residual cannot tell: whether a system's solution means anything.
#pragma once

#include <cstdint>

#include "harness/core/matrix_file.hpp"

namespace podium {

/// If the rows of A differ much in size, partial pivoting chooses badly, and x can be wrong with a small
/// residual. So this scales each equation by a power of two, which changes no digit and not x. It leaves a
/// system alone that has no need, or that would lose a digit to the range of its type. Says whether it
/// scaled.
bool balance_rows(FileMatrix& a, FileMatrix& b, bool is_single);

struct Conditioning {
  double condition = 0;  ///< In the 1-norm, with the columns scaled, to which elimination is blind.
  std::int64_t weak_column =
      0;                       ///< From 1: the first whose pivot is mere rounding error, else the smallest's.
  bool pivot_is_zero = false;  ///< In that column.
};

/// LAPACK's estimate, from a factorisation in 64 bits. `epsilon` is that of the type that will solve.
Conditioning estimate_conditioning(const FileMatrix& a, double epsilon);

}  // namespace podium
