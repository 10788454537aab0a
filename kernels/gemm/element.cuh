// What `naive` and `grid_stride` share: a square block of threads, each of which computes one element of C
// straight from global memory. Its loop is the one that a student types, down to the 32-bit indices: with
// strides for any transpose, or 64 bits, fewer loads stay in flight and it takes up to twice as long.
#pragma once

#include <algorithm>
#include <climits>

#include "harness/base/error.hpp"
#include "reference/gemm/arguments.hpp"

namespace podium {

/// The threads of a column read the same elements of B, and those of a row the same of A, which L1 then
/// serves. Wide types do better in smaller blocks.
template <class T>
inline constexpr int block_side = sizeof(T) <= 4 ? 32 : 16;

/// The sizes, and the squares that cover C row by row.
struct Sizes {
  int m, n, k, lda, ldb;
  int across, squares;
};

template <class T>
Sizes sizes_of(const Gemm<T>& gemm) {
  const Index across = ceil_div(gemm.n(), block_side<T>);
  const Index squares = across * ceil_div(gemm.m(), block_side<T>);
  const auto span = [](const Factor<T>& factor) { return factor.stored().rows * factor.ld + block_side<T>; };
  if (std::max({2 * squares, gemm.m() + block_side<T>, gemm.n() + block_side<T>, span(gemm.a),
                span(gemm.b)}) > INT_MAX)
    throw Unsupported("indexes its factors in 32 bits");
  const auto narrow = [](Index value) { return static_cast<int>(value); };
  return {narrow(gemm.m()),  narrow(gemm.n()), narrow(gemm.k()), narrow(gemm.a.ld),
          narrow(gemm.b.ld), narrow(across),   narrow(squares)};
}

/// This thread's element of a square. threadIdx.x runs along a row of C, so the loads of B coalesce.
template <bool transposes_a, bool transposes_b, class T>
__device__ void compute_element(const Gemm<T>& gemm, const Sizes& sizes, int square) {
  const auto [m, n, k, lda, ldb, across, squares] = sizes;
  const int i = square / across * blockDim.y + threadIdx.y;
  const int j = square % across * blockDim.x + threadIdx.x;
  if (i >= m || j >= n) return;

  Sum<T> sum{};
  for (int p = 0; p < k; ++p) {
    const T a = gemm.a.data[transposes_a ? p * lda + i : i * lda + p];
    const T b = gemm.b.data[transposes_b ? j * ldb + p : p * ldb + j];
    sum = multiply_add(convert<Sum<T>>(a), convert<Sum<T>>(b), sum);
  }
  gemm.store(i, j, sum);
}

/// Numbers the transposes nn, nt, tn and tt, to pick a kernel by.
template <class T>
std::size_t op_index(const Gemm<T>& gemm) {
  return (gemm.a.k_contiguous ? 0 : 2) + (gemm.b.k_contiguous ? 1 : 0);
}

}  // namespace podium
