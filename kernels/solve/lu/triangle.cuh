// Substitution through a 32x32 lower triangle within one warp, a lane to each row.
#pragma once

#include "kernels/common/shuffle.cuh"
#include "kernels/solve/lu/divisor.cuh"

namespace podium {

/// `row` is the lane's row of the triangle, and `x` its entry in each column to solve for. Unless `divides`,
/// the diagonal is taken to be ones. Each step waits for one shuffle and one multiply-add, and has no branch.
template <class T, int columns>
__device__ __forceinline__ void solve_triangle(const T* row, bool divides, T (&x)[columns]) {
  const int lane = lane_index();
  const auto sweep = [&](const auto& divided) {
#pragma unroll 8
    for (int p = 0; p < 32; ++p) {
      const T factor = lane > p ? -row[p] : T{};
#pragma unroll
      for (int c = 0; c < columns; ++c) x[c] = multiply_add(factor, from_lane(divided(x[c]), p), x[c]);
    }
#pragma unroll
    for (int c = 0; c < columns; ++c) x[c] = divided(x[c]);
  };
  if (!divides) {
    sweep([](T value) { return value; });
    return;
  }
  const auto diagonal = Divisor<T>::of(row[lane]);
  sweep([&](T value) { return diagonal.divide(value); });
}

}  // namespace podium
