// Writes a warp's 16 lines of sums to C.
#pragma once

#include "kernels/gemm/tma/pipeline.cuh"

namespace podium {

/// Where f32 results go: out = alpha·sum + beta·out. With a complex S, columns alternate real and imaginary
/// parts.
template <class S>
struct FloatOutput {
  MatrixView<float> out;
  S alpha;
  S beta;
};

/// A lane holds its sums in pairs that are neighbours in a row of C. This says which pair lies where.
struct PlainPairs {
  static __device__ __forceinline__ int first_register(int pair) { return 2 * pair; }
  static constexpr int second_register = 1;
  static __device__ __forceinline__ int lane_row() { return lane_index() / 4; }
  static __device__ __forceinline__ int lane_col() { return lane_index() % 4 * 2; }
  static __device__ __forceinline__ int row(int pair) { return pair % 2 * 8; }
  static __device__ __forceinline__ int col(int pair) { return pair / 2 * 8; }
};

/// When X comes from registers, the instruction's rows g and g + 8 are lines 2g and 2g + 1.
struct InterleavedPairs : PlainPairs {
  static __device__ __forceinline__ int lane_row() { return lane_index() / 4 * 2; }
  static __device__ __forceinline__ int row(int pair) { return pair % 2; }
};

/// The same when X is B, so that those two lines are neighbouring columns.
struct TransposedPairs {
  static __device__ __forceinline__ int first_register(int pair) { return pair / 2 * 4 + pair % 2; }
  static constexpr int second_register = 2;
  static __device__ __forceinline__ int lane_row() { return lane_index() % 4 * 2; }
  static __device__ __forceinline__ int lane_col() { return lane_index() / 4 * 2; }
  static __device__ __forceinline__ int row(int pair) { return pair / 2 * 8 + pair % 2; }
  static __device__ __forceinline__ int col(int /*pair*/) { return 0; }
};

template <class S>
__device__ __forceinline__ float2 scaled(S scale, float2 pair, float2 added) {
  if constexpr (is_complex<S>) {
    const S result = multiply_add(scale, S{pair.x, pair.y}, S{added.x, added.y});
    return {result.re, result.im};
  } else {
    return {scale * pair.x + added.x, scale * pair.y + added.y};
  }
}

/// Calls `write(pair, value)` for every pair, with `read(pair)` as the old value. Loads are issued in
/// batches.
template <class Pairs, bool reads, class S, int count, class Read, class Write>
__device__ __forceinline__ void finish_pairs(const float (&sums)[count], const FloatOutput<S>& to,
                                             const Read& read, const Write& write) {
  constexpr int batch = 16;
#pragma unroll
  for (int first = 0; first < count / 2; first += batch) {
    float2 old[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) old[i] = reads ? read(first + i) : float2{};
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int r = Pairs::first_register(first + i);
      const float2 kept = reads ? scaled(to.beta, old[i], {}) : float2{};
      write(first + i, scaled(to.alpha, {sums[r], sums[r + Pairs::second_register]}, kept));
    }
  }
}

/// Straight from registers: each store of a warp fills whole 32-byte sectors. The warp's tile starts at (top,
/// left).
template <class Pairs, class S, int count>
__device__ __forceinline__ void store_floats(const float (&sums)[count], const FloatOutput<S>& to, int top,
                                             int left) {
  constexpr Index far = 1024;
  const Index ld = to.out.ld;
  float* const corner = &to.out(top + Pairs::lane_row(), left + Pairs::lane_col());
  const auto rows = static_cast<int>(min(to.out.rows - top - Pairs::lane_row(), far));
  const auto cols = static_cast<int>(min(to.out.cols - left - Pairs::lane_col(), far));
  const auto place = [&](int pair) { return corner + Pairs::row(pair) * ld + Pairs::col(pair); };
  const auto inside = [&](int pair, int half) {
    return Pairs::row(pair) < rows && Pairs::col(pair) + half < cols;
  };
  const bool reads = !(to.beta == S{});

  if ((reinterpret_cast<std::uintptr_t>(to.out.data) / sizeof(float) | ld | to.out.cols) % 2 == 0) {
    const auto read = [&](int pair) {
      return inside(pair, 0) ? *reinterpret_cast<float2*>(place(pair)) : float2{};
    };
    const auto write = [&](int pair, float2 value) {
      if (inside(pair, 0)) *reinterpret_cast<float2*>(place(pair)) = value;
    };
    reads ? finish_pairs<Pairs, true>(sums, to, read, write)
          : finish_pairs<Pairs, false>(sums, to, read, write);
  } else if constexpr (!is_complex<S>) {
    const auto read = [&](int pair) {
      return float2{reads && inside(pair, 0) ? place(pair)[0] : 0,
                    reads && inside(pair, 1) ? place(pair)[1] : 0};
    };
    finish_pairs<Pairs, true>(sums, to, read, [&](int pair, float2 value) {
      if (inside(pair, 0)) place(pair)[0] = value.x;
      if (inside(pair, 1)) place(pair)[1] = value.y;
    });
  }
}

/// Where 16-bit results go.
template <class T>
struct NarrowOutput {
  CUtensorMap map;  ///< With boxes of 16 rows. Valid if `by_tma`.
  bool by_tma;
  MatrixView<T> out;
  float alpha;
  float beta;
};

inline constexpr int staging_box_bytes = 16 * row_bytes;
/// A warp fills one box while the other is being copied out.
inline constexpr int warp_staging_bytes = 2 * staging_box_bytes;

template <class T>
__device__ __forceinline__ unsigned pack_pair(float first, float second) {
  unsigned packed = 0;
  if constexpr (std::is_same_v<T, Half>) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(packed) : "f"(second), "f"(first));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(packed) : "f"(second), "f"(first));
  }
  return packed;
}

/// Writes a staged box where a tensor copy cannot: to unaligned rows.
template <class T>
__device__ __forceinline__ void drain_box(const unsigned char* box, MatrixView<T> out, int top, int left) {
  const auto rows = static_cast<int>(min(out.rows - top, Index{16}));
  const auto cols = static_cast<int>(min(out.cols - left, Index{64}));
  T* to = &out(top, left + lane_index());
#pragma unroll 4
  for (int row = 0; row < rows; ++row, to += out.ld) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int col = half * 32 + lane_index();
      const T value =
          *reinterpret_cast<const T*>(box + row * row_bytes + (col / 8 ^ row % 8) * 16 + col % 8 * 2);
      if (col < cols) to[half * 32] = value;
    }
  }
}

/// Through shared memory, 64 columns at a time. Each warp has its own boxes, so no warp waits for another.
template <class T, int count>
__device__ __forceinline__ void store_narrow(float (&sums)[count], const NarrowOutput<T>& to,
                                             unsigned char* staging, int& boxes_staged, int top, int left) {
  namespace ptx = cuda::ptx;
  if (to.beta != 0) {
#pragma unroll
    for (int r = 0; r < count; ++r) {
      const int i = top + PlainPairs::lane_row() + PlainPairs::row(r / 2);
      const int j = left + PlainPairs::lane_col() + PlainPairs::col(r / 2) + r % 2;
      sums[r] = to.alpha * sums[r] +
                (i < to.out.rows && j < to.out.cols ? to.beta * convert<float>(to.out(i, j)) : 0);
    }
  }
  const float scale = to.beta != 0 ? 1 : to.alpha;

#pragma unroll
  for (int first = 0; first < count; first += 32, left += 64) {
    unsigned char* const box = staging + boxes_staged++ % 2 * staging_box_bytes;
    if (lane_index() == 0) ptx::cp_async_bulk_wait_group_read(ptx::n32_t<1>{});
    __syncwarp();
#pragma unroll
    for (int quarter = 0; quarter < 4; ++quarter) {
      const float* const from = sums + first + 8 * quarter;
      const int row = lane_index() % 16;
      const int chunk = 2 * quarter + lane_index() / 16;
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                       shared_address(box + row * row_bytes + (chunk ^ row % 8) * 16)),
                   "r"(pack_pair<T>(scale * from[0], scale * from[1])),
                   "r"(pack_pair<T>(scale * from[2], scale * from[3])),
                   "r"(pack_pair<T>(scale * from[4], scale * from[5])),
                   "r"(pack_pair<T>(scale * from[6], scale * from[7]))
                   : "memory");
    }
    if (to.by_tma) ptx::fence_proxy_async(ptx::space_shared);
    __syncwarp();
    if (!to.by_tma) {
      drain_box(box, to.out, top, left);
    } else if (lane_index() == 0) {
      const int corner[2] = {left, top};
      ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &to.map, corner, box);
      ptx::cp_async_bulk_commit_group();
    }
  }
}

/// A block's shared memory must outlive the copies out of it.
__device__ __forceinline__ void await_narrow_stores() {
  if (lane_index() == 0) cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<0>{});
}

}  // namespace podium
