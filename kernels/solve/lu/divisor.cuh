#pragma once

#include <limits>

#include "harness/core/scalar.hpp"

namespace podium {

// The compiler's own reciprocals hide a branch for extreme arguments, which keeps other work from overlapping
// them.

__device__ __forceinline__ float ordinary_reciprocal(float x) {
  float guess = 0;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
  return fmaf(guess, fmaf(-x, guess, 1), guess);
}

__device__ __forceinline__ double ordinary_reciprocal(double x) {
  double guess = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
  const double error = fma(-x, guess, 1.0);
  guess = fma(guess, fma(error, error, error), guess);
  return fma(guess, fma(-x, guess, 1.0), guess);
}

template <class R>
__device__ __forceinline__ Complex<R> ordinary_reciprocal(Complex<R> x) {
  const R scale = ordinary_reciprocal(pivot_size(x));
  const Complex<R> unit{x.re * scale, x.im * scale};
  const R factor = scale * ordinary_reciprocal(unit.re * unit.re + unit.im * unit.im);
  return {unit.re * factor, -unit.im * factor};
}

/// Divides by multiplying with the reciprocal, unless that would overflow or lose bits. Zero divides by one,
/// as in LAPACK's factorisation, so that a singular matrix still gets finite factors.
template <class T>
struct alignas(16) Divisor {
  static __device__ __forceinline__ Divisor of(T value) {
    constexpr Real<T> least = 4 * std::numeric_limits<Real<T>>::min();
    const Real<T> size = pivot_size(value);
    return {value, ordinary_reciprocal(value), size >= least && size <= 1 / least};
  }

  [[nodiscard]] __device__ __forceinline__ T divide(T x) const {
    T quotient = x * reciprocal;
    if (__builtin_expect(!ordinary, 0)) quotient = slowly(x, value);
    return quotient;
  }

  T value;
  T reciprocal;
  bool ordinary;

 private:
  static __device__ __noinline__ T slowly(T x, T y) { return y == T{} ? x : x / y; }
};

}  // namespace podium
