// The arguments of A = U·diag(s)·V^H, as every SVD takes them.
#pragma once

#include <cstdint>

#include "harness/core/variant.hpp"
#include "reference/solve/arguments.hpp"

namespace podium {

/// The status of an iteration that ran out of steps.
inline constexpr std::int32_t info_not_converged = 1;

/// A is m x n, with m and n at least 1. No two operands overlap.
template <class T>
struct Svd {
  MatrixView<const T> a;
  Real<T>* s = nullptr;  ///< min(m, n) values, from the largest down.
  MatrixView<T> u;       ///< m x m; or thin, m x min(m, n); or empty.
  MatrixView<T> vh;      ///< n x n, or likewise min(m, n) x n, or empty.
  /// Receives 0, info_not_converged, or info_not_finite if A holds NaN or Inf or its norm overflows. Unless
  /// it is 0, Podium's own code fills s, U and V^H with NaN.
  std::int32_t* info = nullptr;

  [[nodiscard]] PODIUM_HD Index m() const { return a.rows; }
  [[nodiscard]] PODIUM_HD Index n() const { return a.cols; }
  [[nodiscard]] PODIUM_HD Index shorter() const { return m() < n() ? m() : n(); }
  [[nodiscard]] PODIUM_HD Index longer() const { return m() < n() ? n() : m(); }
};

template <class T>
Svd<T> svd_of(const Operands& operands) {
  return {operands.view<const T>(0), operands.view<Real<T>>(1).data, operands.view<T>(2), operands.view<T>(3),
          operands.view<std::int32_t>(4).data};
}

}  // namespace podium
