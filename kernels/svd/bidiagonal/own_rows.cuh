// How the reduction deals out the matrix. Block b owns rows b, b + blocks, and so on, and a thread owns every
// 512th column of them. The block's last rows, which stay in work the longest, are cached in shared memory.
#pragma once

#include "harness/core/view.hpp"
#include "kernels/common/shuffle.cuh"

namespace podium {

inline constexpr int reduction_threads = 512;
inline constexpr int reduction_warps = reduction_threads / 32;

/// This thread's first column from `least` on.
__device__ __forceinline__ int first_column(int least) {
  return least + ((static_cast<int>(threadIdx.x) - least) & (reduction_threads - 1));
}

/// The cache holds 32 columns of all its rows together, so that the next row is always at the same offset.
template <class T, int n>
struct CachedGroup {
  static constexpr int size = n;
  static constexpr int columns_at_once = 1;
  T* first;
  int cached_rows;

  __device__ __forceinline__ T& operator()(int i, int c) const {
    return (first + ((c & ~31) * cached_rows + (c & 31)))[32 * i];
  }
};

template <class T, int n>
struct StreamedGroup {
  static constexpr int size = n;
  static constexpr int columns_at_once = sizeof(T) == 4 ? 4 : 2;
  T* first;
  Index stride;

  __device__ __forceinline__ T& operator()(int i, int c) const { return (first + c)[i * stride]; }
};

/// A row of either kind.
template <class T>
struct AnyRow {
  T* first;
  int spread;

  __device__ __forceinline__ T& operator[](int c) const { return first[(c & ~31) * spread + (c & 31)]; }
};

template <class T>
class OwnRows {
  static constexpr int largest_group = sizeof(T) > 8 ? 4 : 8;

 public:
  __device__ __forceinline__ OwnRows(MatrixView<T> matrix, T* cache, int cached_rows)
      : home_{&matrix(blockIdx.x, 0), gridDim.x * matrix.ld},
        cache_{cache, cached_rows},
        cols_(static_cast<int>(matrix.cols)),
        count_(static_cast<int>(ceil_div(static_cast<unsigned>(matrix.rows) - blockIdx.x, gridDim.x))),
        first_cached_(max(0, count_ - cached_rows)) {}

  [[nodiscard]] __device__ __forceinline__ int count() const { return count_; }

  [[nodiscard]] __device__ __forceinline__ int first_cached() const { return first_cached_; }
  [[nodiscard]] __device__ __forceinline__ T* at_home(int row) const { return &home_(row, 0); }

  __device__ __forceinline__ T& operator()(int row, int c) const {
    return row < first_cached_ ? home_(row, c) : cache_(row - first_cached_, c);
  }

  /// Loads the cached rows, or writes them back. A warp takes 32 columns of a row at a time.
  __device__ __forceinline__ void exchange_with_cache(bool load) const {
    const int pieces = ceil_div(cols_, 32);
    __syncthreads();
#pragma unroll 4
    for (int piece = warp_index(); piece < (count_ - first_cached_) * pieces; piece += reduction_warps) {
      const int c = piece % pieces * 32 + lane_index();
      T& cached = cache_(piece / pieces, c);
      T& at_home = home_(first_cached_ + piece / pieces, c);
      if (c < cols_) (load ? cached : at_home) = load ? at_home : cached;
    }
    __syncthreads();
  }

  [[nodiscard]] __device__ __forceinline__ AnyRow<T> any(int row) const {
    return {&(*this)(row, 0), row < first_cached_ ? 1 : cache_.cached_rows};
  }

  /// Cuts the rows into groups whose size and memory the compiler knows, and calls visit(group, its offset).
  template <class Visit>
  __device__ __forceinline__ void for_groups(int first, int count, const Visit& visit) const {
    for (int top = 0; top < count;) {
      const int row = first + top;
      top += row < first_cached_
                 ? visit_streamed<largest_group>(row, min(count - top, first_cached_ - row), top, visit)
                 : visit_cached<largest_group>(row, count - top, top, visit);
    }
  }

 private:
  template <int n, class Visit>
  __device__ __forceinline__ int visit_cached(int row, int most, int top, const Visit& visit) const {
    if constexpr (n > 1) {
      if (most < n) return visit_cached<n - 1>(row, most, top, visit);
    }
    visit(CachedGroup<T, n>{&cache_(row - first_cached_, 0), cache_.cached_rows}, top);
    return n;
  }

  template <int n, class Visit>
  __device__ __forceinline__ int visit_streamed(int row, int most, int top, const Visit& visit) const {
    if constexpr (n > 1) {
      if (most < n) return visit_streamed<n - 1>(row, most, top, visit);
    }
    visit(StreamedGroup<T, n>{&home_(row, 0), home_.stride}, top);
    return n;
  }

  StreamedGroup<T, 1> home_;
  CachedGroup<T, 1> cache_;
  int cols_;
  int count_;
  int first_cached_;
};

}  // namespace podium
