// Elimination at the ends of a type's range, where OpenBLAS is wrong without a sign: reciprocals of pivots
// overflow or are skipped, and subnormal sums lose their digits.
#pragma once

#include <cstdint>

#include "harness/core/view.hpp"

namespace podium {

/// Whether the rows of A, the columns of B, the pivots on the diagonal of `factors`, and the ratios between
/// those all keep a full precision's distance from both ends. B may be empty.
template <class T>
bool stays_in_range(MatrixView<const T> a, MatrixView<const T> b, MatrixView<const T> factors);

// These work in long double, and so take tens of times as long. They return Solve::info.

/// Pivots count from 0.
template <class T>
std::int32_t extended_lu(MatrixView<const T> a, MatrixView<T> factors, std::int32_t* pivots);

template <class T>
std::int32_t extended_solve(MatrixView<const T> a, MatrixView<const T> b, MatrixView<T> x);

}  // namespace podium
