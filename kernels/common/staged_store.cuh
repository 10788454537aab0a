// Writes results to rows that are not aligned. Straight from the tensor cores' register layout, every 32-byte
// sector would then be written in four pieces, at a quarter of the speed. A pass through shared memory lines
// the lanes up.
#pragma once

#include "harness/core/view.hpp"
#include "kernels/common/shuffle.cuh"

namespace podium {

/// A patch of C in one warp's own shared memory.
template <class T, int rows, int cols>
struct StagedPatch {
  static_assert(32 % cols == 0 && rows * cols % 32 == 0, "a warp covers whole rows");

  __device__ __forceinline__ T& operator()(int row, int col) const {
    return data[row * cols + (col ^ row % 4 * 8) % cols];
  }

  /// Sets the patch of `out` at (top, left) to alpha·staged + beta·out. The patch may be refilled afterwards.
  __device__ __forceinline__ void drain(MatrixView<T> out, Index top, Index left, T alpha, T beta) const {
    constexpr int step = 32 / cols;
    constexpr int batch = rows / step < 8 ? rows / step : 8;
    const int col = lane_index() % cols;
    const int height = left + col < out.cols ? static_cast<int>(min(out.rows - top, Index{rows})) : 0;
    const bool reads = !(beta == T{});
    __syncwarp();
#pragma unroll 1
    for (int first = lane_index() / cols; first < height; first += batch * step) {
      T* const column = &out(top + first, left + col);
      T old[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i)
        old[i] = reads && first + i * step < height ? column[i * step * out.ld] : T{};
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const T value = multiply_add(beta, old[i], alpha * (*this)(first + i * step, col));
        if (first + i * step < height) column[i * step * out.ld] = value;
      }
    }
    __syncwarp();
  }

  T* data;
};

}  // namespace podium
