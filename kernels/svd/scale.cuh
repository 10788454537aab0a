// Every route works on A times a power of two, chosen so that sums of squares, and products of two such sums,
// neither overflow nor underflow in 32 bits. The pass that finds it also finds NaN and Inf.
#pragma once

#include "kernels/svd/rows.cuh"
#include "reference/svd/arguments.hpp"
#include "reference/svd/arithmetic.hpp"

namespace podium {

/// The largest part of an entry is brought to between 2^10 and 2^11.
inline constexpr int scaled_exponent = 10;

struct Scale {
  unsigned long long largest_bits;  ///< Of a double that is not negative, so they compare as it does.

  [[nodiscard]] __device__ double largest() const { return same_bits<double>(largest_bits); }
  [[nodiscard]] __device__ bool finite() const { return std::isfinite(largest()); }
  [[nodiscard]] __device__ int exponent() const {
    return largest() > 0 && finite() ? scaled_exponent - ilogb(largest()) : 0;
  }

  /// A singular value of A, from one of the scaled matrix.
  template <class R>
  [[nodiscard]] __device__ R undone(double value) const {
    return static_cast<R>(shifted(value, -exponent()));
  }
};

/// All threads of a grid call this on a zeroed Scale.
template <class T>
__device__ void measure_scale(MatrixView<const T> a, Scale* scale) {
  Real<T> largest = 0;
  for (Index i = grid_thread(); i < a.rows * a.cols; i += grid_threads())
    largest = std::fmax(largest, largest_part(a.ld == a.cols ? a.data[i] : a(i / a.cols, i % a.cols)));
  largest = across_warp(largest, [](Real<T> x, Real<T> y) { return std::fmax(x, y); });
  if (lane_index() == 0)
    atomicMax(&scale->largest_bits, same_bits<unsigned long long>(static_cast<double>(largest)));
}

template <class T>
__global__ void scale_kernel(MatrixView<const T> a, Scale* scale) {
  measure_scale(a, scale);
}

template <class T>
void find_scale(MatrixView<const T> a, Scale* scale, StreamHandle stream) {
  constexpr int threads = 256;
  check(cudaMemsetAsync(scale, 0, sizeof(Scale), stream));
  launch(scale_kernel<T>, {blocks_to_stride(ceil_div(a.rows * a.cols, 8), threads), threads, stream}, a,
         scale);
}

/// The scaled A; or zeros, on which nothing hangs, if it is not finite.
template <class T>
struct ScaledInput {
  MatrixView<const T> a;
  const Scale* scale;

  __device__ T operator()(Index i, Index j) const {
    return scale->finite() ? shifted(a(i, j), scale->exponent()) : T{};
  }
};

/// All threads of a grid call this to leave a status that is not 0, and no number.
template <class T>
__device__ void report_failure(const Svd<T>& svd, std::int32_t info) {
  if (grid_thread() == 0) *svd.info = info;
  for (Index i = grid_thread(); i < svd.shorter(); i += grid_threads()) svd.s[i] = not_a_number<Real<T>>();
  for (const MatrixView<T>& factor : {svd.u, svd.vh}) {
    for (Index i = grid_warp(); i < factor.rows; i += grid_warps()) {
      for (Index j = lane_index(); j < factor.cols; j += 32) factor(i, j) = not_a_number<T>();
    }
  }
}

}  // namespace podium
