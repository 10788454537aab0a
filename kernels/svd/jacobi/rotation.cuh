// A plane rotation that makes two rows orthogonal, and the order in which rows meet.
#pragma once

#include "kernels/common/shuffle.cuh"
#include "kernels/svd/scale.cuh"

namespace podium {

/// A row of the scaled matrix that is no longer than this counts as zero.
template <class T>
inline constexpr Real<T> negligible_length = unit_roundoff<T> * (1 << scaled_exponent);

/// Whether two rows with these squared lengths and this inner product have a cosine above `units` times u.
template <class T>
__device__ __forceinline__ bool is_oblique(Real<T> pp, Real<T> qq, T pq, Real<T> units) {
  constexpr Real<T> least = negligible_length<T> * negligible_length<T>;
  const Real<T> cosine = units * static_cast<Real<T>>(unit_roundoff<T>);
  return pp > least && qq > least && squared(pq) > cosine * cosine * pp * qq;
}

/// p becomes c·p − s·q, and q becomes conj(s)·p + c·q. It keeps c − 1 in place of c: rounding a c near 1
/// would lengthen the rows a little every time.
template <class T>
struct Rotation {
  Real<T> c_minus_1 = 0;
  T s{};

  __device__ __forceinline__ static Rotation between(Real<T> pp, Real<T> qq, T pq) {
    using R = Real<T>;
    if (!is_oblique(pp, qq, pq, 1)) return {};
    const R half_gap = (qq - pp) / 2;
    const R inverse_radius = rsqrt(half_gap * half_gap + squared(pq));
    const R c_squared = (1 + std::fabs(half_gap) * inverse_radius) / 2;
    const R inverse_c = rsqrt(c_squared);
    const T sine = scaled(pq, std::copysign(inverse_radius * inverse_c / 2, half_gap));
    return {-squared(sine) / (1 + c_squared * inverse_c), sine};
  }

  [[nodiscard]] __device__ __forceinline__ Rotation of_lane(int lane) const {
    return {from_lane(c_minus_1, lane), from_lane(s, lane)};
  }

  [[nodiscard]] __device__ __forceinline__ Rotation conjugated() const { return {c_minus_1, conjugate(s)}; }

  /// Adds what it changes in (p, q) to (to_p, to_q).
  __device__ __forceinline__ void add_change(T p, T q, T& to_p, T& to_q) const {
    to_p = to_p + multiply_add(-s, q, scaled(p, c_minus_1));
    to_q = to_q + multiply_add(conjugate(s), p, scaled(q, c_minus_1));
  }

  __device__ __forceinline__ void apply(T& p, T& q) const { add_change(p, q, p, q); }
};

struct Match {
  int first;
  int second;
};

/// A round-robin tournament: an even number of players all meet in players − 1 rounds, at players/2 tables.
PODIUM_HD Match match_at(int table, int round, int players) {
  const int circle = players - 1;
  if (table == 0) return {round, circle};
  return {round + table - (round + table >= circle ? circle : 0),
          round - table + (round < table ? circle : 0)};
}

}  // namespace podium
