#pragma once

#include <limits>

#include "harness/core/scalar.hpp"

namespace podium {

/// Divides by multiplying with the reciprocal, unless that would overflow or lose bits. Zero divides by one,
/// as in LAPACK's factorisation, so that a singular matrix still gets finite factors.
template <class T>
class Divisor {
 public:
  __device__ __forceinline__ explicit Divisor(T value) : value_(value == T{} ? convert<T>(1.0) : value) {
    constexpr Real<T> least = 4 * std::numeric_limits<Real<T>>::min();
    const Real<T> size = pivot_size(value_);
    ordinary_ = size >= least && size <= 1 / least;
    reciprocal_ = reciprocal(value_);
  }

  [[nodiscard]] __device__ __forceinline__ T divide(T x) const {
    return ordinary_ ? x * reciprocal_ : slowly(x, value_);
  }

 private:
  static __device__ __forceinline__ T reciprocal(T x) {
    if constexpr (std::is_same_v<T, double>) {
      return __drcp_rn(x);
    } else if constexpr (std::is_same_v<T, float>) {
      return __frcp_rn(x);
    } else {
      return convert<T>(1.0) / x;
    }
  }

  static __device__ __noinline__ T slowly(T x, T y) { return x / y; }

  T value_;
  T reciprocal_;
  bool ordinary_;
};

}  // namespace podium
