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

/// Divides by multiplying with the reciprocal. Where that would overflow or lose bits, both sides are first
/// scaled by a power of two. Zero divides by one, as in LAPACK's factorisation, so that a singular matrix
/// gets finite factors.
template <class T>
struct Divisor {
  static __device__ __forceinline__ Divisor of(T value) {
    constexpr Real<T> least = 16 * std::numeric_limits<Real<T>>::min();
    const Real<T> size = pivot_size(value);
    const Real<T> scale = size < least && size > 0 ? Real<T>(0x1p64) : size > 1 / least ? Real<T>(0x1p-8) : 1;
    const T reciprocal = ordinary_reciprocal(scaled(value, scale));
    return {size == 0 ? convert<T>(1.0) : reciprocal, scale};
  }

  [[nodiscard]] __device__ __forceinline__ T divide(T x) const { return scaled(x, scale) * reciprocal; }

  T reciprocal;
  Real<T> scale;

 private:
  static __device__ __forceinline__ T scaled(T x, Real<T> factor) {
    if constexpr (is_complex<T>) {
      return {x.re * factor, x.im * factor};
    } else {
      return x * factor;
    }
  }
};

}  // namespace podium
