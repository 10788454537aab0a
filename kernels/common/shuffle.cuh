// Warp shuffles for real and complex elements alike.
#pragma once

#include "harness/core/scalar.hpp"

namespace podium {

inline constexpr unsigned all_lanes = 0xffffffffU;

__device__ __forceinline__ int lane_index() { return static_cast<int>(threadIdx.x % 32); }
__device__ __forceinline__ int warp_index() { return static_cast<int>(threadIdx.x / 32); }

template <class T>
__device__ __forceinline__ T from_lane(T x, int lane) {
  if constexpr (is_complex<T>) {
    return {from_lane(x.re, lane), from_lane(x.im, lane)};
  } else {
    return __shfl_sync(all_lanes, x, lane);
  }
}

/// Combines the lanes' values, and gives every lane the result.
template <class T, class Combine>
__device__ __forceinline__ T across_warp(T x, const Combine& combine) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) x = combine(x, from_lane(x, lane_index() ^ distance));
  return x;
}

template <class T>
__device__ __forceinline__ T warp_sum(T x) {
  return across_warp(x, [](T a, T b) { return a + b; });
}

__device__ __forceinline__ unsigned warp_max(unsigned x) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(all_lanes, x);
#else
  return across_warp(x, [](unsigned a, unsigned b) { return max(a, b); });
#endif
}

}  // namespace podium
