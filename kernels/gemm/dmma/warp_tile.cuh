// A warp's part of C, summed in 64 bits on the tensor cores whatever the element type.
#pragma once

#include "kernels/common/mma_f64.cuh"
#include "kernels/common/staged_store.cuh"
#include "reference/gemm/arguments.hpp"

namespace podium {

/// A warp's lines in a shared tile.
template <class T>
struct SharedLines {
  const T* data;
  int line_stride;
  int k_stride;

  [[nodiscard]] __device__ __forceinline__ Complex64 operator()(int line, int p) const {
    return convert<Complex64>(
        data[(line + lane_index() / 4) * line_stride + (p + lane_index() % 4) * k_stride]);
  }
};

template <class T, int m, int n, bool wide>
class WarpTile {
 public:
  static constexpr int block_rows = m / 16;
  static constexpr int block_cols = n / 8;

  /// Adds eight steps along k, from step `p` of the tiles. A complex product is four real ones.
  __device__ __forceinline__ void add_products(const SharedLines<T>& a, const SharedLines<T>& b, int p) {
    double b_re[block_cols][2];
    double b_im[block_cols][2];
#pragma unroll
    for (int e = 0; e < 2 * block_cols; ++e) {
      const Complex64 x = b(e / 2 * 8, p + e % 2 * 4);
      b_re[e / 2][e % 2] = x.re;
      b_im[e / 2][e % 2] = x.im;
    }
#pragma unroll
    for (int i = 0; i < block_rows; ++i) {
      double a_re[4];
      double a_im[4];
      double a_minus_im[4];
#pragma unroll
      for (int e = 0; e < 4; ++e) {
        const Complex64 x = a(i * 16 + e % 2 * 8, p + e / 2 * 4);
        a_re[e] = x.re;
        a_im[e] = x.im;
        a_minus_im[e] = -x.im;
      }
#pragma unroll
      for (int j = 0; j < block_cols; ++j) {
        mma_f64<wide>(re_[i][j], a_re, b_re[j]);
        if constexpr (is_complex<T>) mma_f64<wide>(im_[i][j], a_re, b_im[j]);
      }
      if constexpr (is_complex<T>) {
#pragma unroll
        for (int j = 0; j < block_cols; ++j) {
          mma_f64<wide>(re_[i][j], a_minus_im, b_im[j]);
          mma_f64<wide>(im_[i][j], a_im, b_re[j]);
        }
      }
    }
  }

  /// Sets the warp's part of `out`, which starts at (top, left), to alpha·sum + beta·out. Every thread of the
  /// block calls it, and `staging` is shared memory with room for 16·n elements for each warp.
  __device__ __forceinline__ void store(MatrixView<T> out, Index top, Index left, T alpha, T beta,
                                        T* staging) const {
    if constexpr (sizeof(T) < 16) {
      if ((reinterpret_cast<std::uintptr_t>(out.data) / sizeof(T) | out.ld | out.cols) % 2 == 0) {
        store_pairs(out, top, left, alpha, beta);
        return;
      }
    }
    __syncthreads();
    const StagedPatch<T, 16, n> patch{staging + warp_index() * 16 * n};
#pragma unroll
    for (int i = 0; i < block_rows; ++i) {
#pragma unroll
      for (int f = 0; f < 4 * block_cols; ++f)
        patch(lane_index() / 4 + f / 2 % 2 * 8, lane_index() % 4 * 2 + f / 4 * 8 + f % 2) = sum(i, f);
      patch.drain(out, top + 16 * i, left, alpha, beta);
    }
  }

 private:
  /// Value f of a block row is register f%4 of its block f/4.
  [[nodiscard]] __device__ __forceinline__ T sum(int i, int f) const {
    return convert<T>(Complex64{re_[i][f / 4][f % 4], im_[i][f / 4][f % 4]});
  }

  /// A lane's sums lie in pairs of neighbours, each moved by one access.
  __device__ __forceinline__ void store_pairs(MatrixView<T> out, Index top, Index left, T alpha,
                                              T beta) const {
    struct alignas(2 * sizeof(T)) Pair {
      T first;
      T second;
    };
    const Index first_row = top + lane_index() / 4;
    const Index first_col = left + lane_index() % 4 * 2;
    const auto rows = static_cast<int>(min(out.rows - first_row, Index{m}));
    const auto cols = static_cast<int>(min(out.cols - first_col, Index{n}));
    const bool reads = !(beta == T{});
    T* const corner = &out(first_row, first_col);
#pragma unroll
    for (int i = 0; i < block_rows; ++i) {
      // All loads come before the stores, so that they are in flight together.
      const auto inside = [&](int pair) { return i * 16 + pair % 2 * 8 < rows && pair / 2 * 8 < cols; };
      const auto place = [&](int pair) {
        return reinterpret_cast<Pair*>(corner + (i * 16 + pair % 2 * 8) * out.ld + pair / 2 * 8);
      };
      Pair old[2 * block_cols];
#pragma unroll
      for (int pair = 0; pair < 2 * block_cols; ++pair)
        old[pair] = reads && inside(pair) ? *place(pair) : Pair{};
#pragma unroll
      for (int pair = 0; pair < 2 * block_cols; ++pair) {
        const Pair value{multiply_add(beta, old[pair].first, alpha * sum(i, 2 * pair)),
                         multiply_add(beta, old[pair].second, alpha * sum(i, 2 * pair + 1))};
        if (inside(pair)) *place(pair) = value;
      }
    }
  }

  double re_[block_rows][block_cols][4] = {};
  double im_[block_rows][block_cols][4] = {};
};

}  // namespace podium
