// Householder reflectors in LAPACK's convention.
#pragma once

#include "reference/svd/arithmetic.hpp"

namespace podium {

/// H = I − tau·v·v^H, where v is 1 followed by `scale` times the tail of x. Then H^H·x = beta·e₁.
template <class T>
struct Reflector {
  T tau;
  T scale;
  Real<T> beta;
};

/// From the head of x, and the sum of squares of its tail.
template <class T>
PODIUM_HD Reflector<T> reflector_of(T head, Real<T> tail_squares) {
  using R = Real<T>;
  // Such a vector is far below the rounding errors of a scaled matrix, and its squares may have underflowed.
  constexpr R negligible = sizeof(R) == 4 ? 0x1p-60 : 0x1p-400;
  const R squares = squared(head) + tail_squares;
  if (!(squares > negligible)) return {T{}, T{}, real_part(head)};
  const R beta = -std::copysign(std::sqrt(squares), real_part(head));
  const T pivot = head - convert<T>(beta);
  return {scaled(pivot, -1 / beta), scaled(conjugate(pivot), 1 / squared(pivot)), beta};
}

}  // namespace podium
