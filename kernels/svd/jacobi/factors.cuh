// From orthogonal rows to s, U and V^H. All threads of a cooperative grid take part, a warp to a row.
#pragma once

#include <cooperative_groups.h>

#include "kernels/svd/jacobi/rotation.cuh"
#include "kernels/svd/reflector.cuh"

namespace podium {

__device__ __forceinline__ void sync_grid() {
  if (gridDim.x == 1) {
    __syncthreads();
  } else {
    cooperative_groups::this_grid().sync();
  }
}

/// The vectors of a factor, whichever way they lie.
template <class T>
struct FactorVectors {
  T* data;
  Index count;
  Index vector_stride;
  Index stride;

  __device__ T& operator()(Index i, Index c) const { return data[i * vector_stride + c * stride]; }
};

/// Applies to x the reflector that is made from `source`, or its adjoint. Both have `count` elements.
template <class T>
__device__ void reflect(T* x, Index stride, const T* source, Index count, bool adjoint) {
  Real<T> squares = 0;
  T along{};
  const T head = x[0];
#pragma unroll 4
  for (Index c = 1 + lane_index(); c < count; c += 32) {
    squares += squared(source[c]);
    along = multiply_add(conjugate(source[c]), x[c * stride], along);
  }
  const Reflector<T> h = reflector_of(source[0], warp_sum(squares));
  const T amount = (adjoint ? conjugate(h.tau) : h.tau) * (head + conjugate(h.scale) * warp_sum(along));
  const T step = -(amount * h.scale);
  __syncwarp();
  if (lane_index() == 0) x[0] = head - amount;
#pragma unroll 4
  for (Index c = 1 + lane_index(); c < count; c += 32)
    x[c * stride] = multiply_add(step, source[c], x[c * stride]);
  __syncwarp();
}

/// Fills the vectors of `basis` from `known` on with what is orthogonal to rows order[0] to order[known − 1]
/// of `rows`, of length n, by a Householder factorisation that destroys them.
template <class T>
__device__ void complete_basis(const FactorVectors<T>& basis, Index n, MatrixView<T> rows, const int* order,
                               Index known) {
  for (Index j = 0; j + 1 < known; ++j) {
    for (Index i = j + 1 + grid_warp(); i < known; i += grid_warps())
      reflect(&rows(order[i], j), 1, &rows(order[j], j), n - j, true);
    sync_grid();
  }
  for (Index i = known + grid_warp(); i < basis.count; i += grid_warps()) {
    for (Index c = lane_index(); c < n; c += 32) basis(i, c) = convert<T>(c == i ? 1.0F : 0.0F);
    __syncwarp();
    for (Index j = known - 1; j >= 0; --j)
      reflect(&basis(i, j), basis.stride, &rows(order[j], j), n - j, false);
  }
}

/// `rows` holds J·W beside J, where J is unitary and W is the scaled A, transposed if A is tall.
template <class T>
__device__ void write_factors(const Svd<T>& svd, const Scale& scale, MatrixView<T> rows, double* values,
                              int* order) {
  const Index k = svd.shorter();
  const Index n = svd.longer();
  const bool tall = svd.m() > svd.n();
  // A square U gets its vectors as rows too, and is transposed at the end.
  const bool turns_u = svd.u.rows == svd.u.cols;
  const FactorVectors<T> left{svd.u.data, svd.u.cols, turns_u ? svd.u.ld : 1, turns_u ? 1 : svd.u.ld};
  const FactorVectors<T> right{svd.vh.data, svd.vh.rows, svd.vh.ld, 1};
  const FactorVectors<T> longer = tall ? left : right;
  const FactorVectors<T> shorter = tall ? right : left;

  // Rounding has changed the length of a row of J, and that of its row of J·W with it.
  for (Index i = grid_warp(); i < k; i += grid_warps()) {
    const double value = row_length(&rows(i, 0), n) / row_length(&rows(i, n), k);
    if (lane_index() == 0) values[i] = value;
  }
  sync_grid();

  int known = 0;
  int overflows = 0;
  for (Index i = lane_index(); i < k; i += 32) {
    known += values[i] > 2 * negligible_length<T> ? 1 : 0;
    overflows += std::isfinite(scale.undone<Real<T>>(values[i])) ? 0 : 1;
  }
  known = warp_sum(known);
  if (warp_sum(overflows) > 0) {
    report_failure(svd, info_not_finite);
    return;
  }

  // Both factors get their vectors, in order.
  for (Index i = grid_warp(); i < k; i += grid_warps()) {
    const int rank = descending_rank(values, k, i);
    if (lane_index() == 0) {
      order[rank] = static_cast<int>(i);
      svd.s[rank] = scale.undone<Real<T>>(values[i]);
    }
    if (shorter.count == 0) continue;
    const double shrink = 1 / row_length(&rows(i, n), k);
    for (Index c = lane_index(); c < k; c += 32) shorter(rank, c) = scaled(conjugate(rows(i, n + c)), shrink);
    if (rank >= known) continue;
    const auto factor = static_cast<Real<T>>(shrink / values[i]);
    for (Index c = lane_index(); c < n; c += 32) longer(rank, c) = scaled(rows(i, c), factor);
  }
  sync_grid();
  if (known < longer.count) {
    complete_basis(longer, n, rows, order, known);
    sync_grid();
  }

  for (Index i = grid_warp(); turns_u && i < svd.u.rows; i += grid_warps()) {
    for (Index j = lane_index(); j < i; j += 32) {
      const T below = svd.u(i, j);
      svd.u(i, j) = svd.u(j, i);
      svd.u(j, i) = below;
    }
  }
  if (grid_thread() == 0) *svd.info = 0;
}

}  // namespace podium
