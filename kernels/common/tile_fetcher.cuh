// Brings tiles of a factor from global memory into a block's registers, so that the loads are in flight while
// the block computes on the previous tile.
#pragma once

#include "kernels/common/tiles.cuh"

namespace podium {

template <class T, int lines, int depth, int threads, bool k_contiguous>
class TileFetcher {
  static constexpr int width = Vector<T>::size;
  static constexpr int vectors_per_row = (k_contiguous ? depth : lines) / width;
  static constexpr int rows_per_pass = threads / vectors_per_row;
  static constexpr int passes = lines * depth / width / threads;
  static_assert(passes >= 1 && threads % vectors_per_row == 0, "every thread fetches whole vectors");

 public:
  __device__ TileFetcher(const Factor<T>& factor, Index first_line)
      : ld_(factor.ld),
        lines_left_(static_cast<int>(min(factor.lines - first_line, Index{lines}))),
        whole_(lines_left_ == lines && rows_are_aligned(factor.data, factor.ld)),
        next_(factor.data + first_line * (k_contiguous ? ld_ : 1) + row() * ld_ + col()) {}

  /// Fetches the next tile. What lies beyond the matrix reads as zero.
  __device__ __forceinline__ void fetch(int depth_left) {
    if (whole_ && depth_left >= depth) {
#pragma unroll
      for (int pass = 0; pass < passes; ++pass) {
        held_[pass] = *reinterpret_cast<const Vector<T>*>(next_ + pass * rows_per_pass * ld_);
      }
    } else {
      const int rows = k_contiguous ? lines_left_ : depth_left;
      const int cols = k_contiguous ? depth_left : lines_left_;
#pragma unroll
      for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
        for (int i = 0; i < width; ++i) {
          const bool inside = row() + pass * rows_per_pass < rows && col() + i < cols;
          held_[pass].element[i] = inside ? next_[pass * rows_per_pass * ld_ + i] : T{};
        }
      }
    }
    next_ += k_contiguous ? depth : depth * ld_;
  }

  /// Stores the tile as it lay in global memory.
  __device__ __forceinline__ void store(T* tile, int pitch) const {
#pragma unroll
    for (int pass = 0; pass < passes; ++pass) {
      *reinterpret_cast<Vector<T>*>(tile + (row() + pass * rows_per_pass) * pitch + col()) = held_[pass];
    }
  }

  /// Stores the tile with one row for each step along k.
  __device__ __forceinline__ void store_by_depth(T* tile, int pitch) const {
    if constexpr (k_contiguous) {
#pragma unroll
      for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
        for (int i = 0; i < width; ++i)
          tile[(col() + i) * pitch + row() + pass * rows_per_pass] = held_[pass].element[i];
      }
    } else {
      store(tile, pitch);
    }
  }

 private:
  static __device__ int row() { return static_cast<int>(threadIdx.x) / vectors_per_row; }
  static __device__ int col() { return static_cast<int>(threadIdx.x) % vectors_per_row * width; }

  Index ld_;
  int lines_left_;
  bool whole_;
  const T* next_;
  Vector<T> held_[passes];
};

}  // namespace podium
