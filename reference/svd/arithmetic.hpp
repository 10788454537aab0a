// What unitary transformations need of real and complex numbers alike.
#pragma once

#include "harness/core/scalar.hpp"

namespace podium {

template <class T>
PODIUM_HD T conjugate(T x) {
  if constexpr (is_complex<T>) x.im = -x.im;
  return x;
}

template <class T>
PODIUM_HD Real<T> real_part(T x) {
  return convert<Real<T>>(x);
}

/// |x|²
template <class T>
PODIUM_HD Real<T> squared(T x) {
  if constexpr (is_complex<T>) {
    return x.re * x.re + x.im * x.im;
  } else {
    return x * x;
  }
}

template <class T>
PODIUM_HD T scaled(T x, Real<T> factor) {
  if constexpr (is_complex<T>) {
    return {x.re * factor, x.im * factor};
  } else {
    return x * factor;
  }
}

/// x·2^exponent, also where 2^exponent itself is out of range.
template <class T>
PODIUM_HD T shifted(T x, int exponent) {
  if constexpr (is_complex<T>) {
    return {shifted(x.re, exponent), shifted(x.im, exponent)};
  } else {
    return std::scalbn(x, exponent);
  }
}

/// The larger of |re| and |im|, or Inf if either is NaN.
template <class T>
PODIUM_HD Real<T> largest_part(T x) {
  if constexpr (is_complex<T>) {
    return std::fmax(largest_part(x.re), largest_part(x.im));
  } else {
    return std::isnan(x) ? static_cast<T>(INFINITY) : std::fabs(x);
  }
}

/// NaN in every part.
template <class T>
PODIUM_HD T not_a_number() {
  return convert<T>(Complex64{NAN, NAN});
}

}  // namespace podium
