// Small pieces for kernels that give each row of a matrix to a warp.
#pragma once

#include "harness/device/launch.cuh"
#include "kernels/common/shuffle.cuh"
#include "reference/svd/arithmetic.hpp"

namespace podium {

__device__ __forceinline__ Index grid_warp() { return grid_thread() / 32; }
__device__ __forceinline__ Index grid_warps() { return grid_threads() / 32; }

template <class T>
__device__ double row_length(const T* row, Index count) {
  double sum = 0;
  for (Index c = lane_index(); c < count; c += 32) sum += squared(convert<Wide<T>>(row[c]));
  return sqrt(warp_sum(sum));
}

/// The place of keys[i] in descending order. Equal keys keep their order.
template <class R>
__device__ int descending_rank(const R* keys, Index count, Index i) {
  int rank = 0;
  for (Index j = lane_index(); j < count; j += 32)
    rank += keys[j] > keys[i] || (keys[j] == keys[i] && j < i) ? 1 : 0;
  return warp_sum(rank);
}

}  // namespace podium
