// The arguments of A·X = B, as every solver takes them.
#pragma once

#include <cstdint>

#include "harness/core/variant.hpp"

namespace podium {

/// A status that Podium's blocked solvers report when they meet a pivot that is NaN or Inf.
inline constexpr std::int32_t info_not_finite = -2;

template <class T>
struct Solve {
  MatrixView<T> a;  ///< Square. The solver may destroy it.
  MatrixView<T> b;  ///< One column for each right-hand side. X replaces it.
  /// Receives 0; or, if X means nothing, the first column whose pivot is zero, counted from 1, or
  /// info_not_finite.
  std::int32_t* info = nullptr;

  [[nodiscard]] PODIUM_HD Index n() const { return a.rows; }
};

template <class T>
Solve<T> solve_of(const Operands& operands) {
  return {operands.view<T>(0), operands.view<T>(1), operands.view<std::int32_t>(2).data};
}

}  // namespace podium
