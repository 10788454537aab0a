// Forward or back substitution in one launch. Each block owns a band of rows. It subtracts the bands before
// it as they are published, solves its own small triangle, and publishes that. Blocks take their bands by
// ticket, so one only ever waits for blocks that have started. The limit is the latency of that chain.
#include <cuda/atomic>

#include "harness/device/launch.cuh"
#include "kernels/common/shuffle.cuh"
#include "kernels/solve/lu/pieces.hpp"
#include "kernels/solve/lu/triangle.cuh"

namespace podium {
namespace {

constexpr int threads = 256;

template <class T>
constexpr int band = sizeof(T) == 16 ? 32 : 64;

/// The row of the original right-hand side that the exchanges bring to `row`. Every thread of the block calls
/// it.
__device__ int source_row(const std::int32_t* pivots, int row, int last_row) {
  __shared__ int chunk[threads];
  int source = pivots[row];
  for (int top = last_row / threads * threads; top >= 0; top -= threads) {
    __syncthreads();
    chunk[threadIdx.x] = pivots[min(top + static_cast<int>(threadIdx.x), last_row)];
    __syncthreads();
    if (threadIdx.x >= 64) continue;
#pragma unroll 16
    for (int i = threads - 1; i >= 0; --i) source = top + i < row && source == chunk[i] ? top + i : source;
  }
  return source;
}

/// Solves L·out = P·in, or U·out = in. For U, rows and columns are counted from the end.
template <class T, bool upper>
__global__ void __launch_bounds__(threads)
    substitution_kernel(Lu<T> lu, MatrixView<T> in, MatrixView<T> out, int* counters) {
  constexpr int size = band<T>;
  constexpr int per_lane = size / 32;
  constexpr int per_warp = size / (threads / 32);
  __shared__ T triangle[size][size + 1];
  __shared__ T rest[size];
  __shared__ int ticket;
  const auto n = static_cast<int>(lu.a.rows);
  const auto at = [n](int i) -> Index { return upper ? n - 1 - i : i; };

  await_previous_kernel();
  admit_next_kernel();
  if (threadIdx.x == 0) ticket = atomicAdd(counters, 1);
  __syncthreads();
  const auto side = static_cast<int>(ticket % in.cols);
  const auto own_band = static_cast<int>(ticket / in.cols);
  const int top = own_band * size;
  const cuda::atomic_ref<int, cuda::thread_scope_device> bands_done(counters[1 + side]);

  // Everything that does not depend on other blocks comes first.
#pragma unroll 16
  for (int e = static_cast<int>(threadIdx.x); e < size * size; e += threads) {
    const int i = top + e / size;
    const int j = top + e % size;
    triangle[e / size][e % size] = i < n && j <= i ? lu.a(at(i), at(j)) : T{};
  }
  const int own_row = min(top + static_cast<int>(threadIdx.x % size), n - 1);
  const Index source = upper ? at(own_row) : source_row(lu.pivots, own_row, min(top + size, n) - 1);
  if (threadIdx.x < size) rest[threadIdx.x] = in(source, side);
  __syncthreads();

  // A warp sums a few rows, with its lanes across the columns. The matrix is loaded before the wait.
  T sums[per_warp] = {};
  for (int earlier = 0, known = 0; earlier < own_band; ++earlier) {
    T entries[per_warp][per_lane];
#pragma unroll
    for (int e = 0; e < per_warp * per_lane; ++e) {
      const int i = min(top + warp_index() * per_warp + e / per_lane, n - 1);
      entries[e / per_lane][e % per_lane] =
          lu.a(at(i), at(earlier * size + e % per_lane * 32 + lane_index()));
    }
    while (known <= earlier) known = bands_done.load(cuda::memory_order_acquire);
#pragma unroll
    for (int c = 0; c < per_lane; ++c) {
      const T x = out(at(earlier * size + c * 32 + lane_index()), side);
#pragma unroll
      for (int r = 0; r < per_warp; ++r) sums[r] = multiply_add(entries[r][c], x, sums[r]);
    }
  }
#pragma unroll
  for (int r = 0; r < per_warp; ++r) {
    const T sum = warp_sum(sums[r]);
    if (lane_index() == r) rest[warp_index() * per_warp + r] = rest[warp_index() * per_warp + r] - sum;
  }
  __syncthreads();
  if (warp_index() != 0) return;

// One warp solves the triangle.
#pragma unroll
  for (int first = 0; first < size; first += 32) {
    T x[1] = {rest[first + lane_index()]};
#pragma unroll
    for (int p = 0; p < first; ++p) x[0] = multiply_add(-triangle[first + lane_index()][p], rest[p], x[0]);
    solve_triangle(&triangle[first + lane_index()][first], upper, x);
    rest[first + lane_index()] = x[0];
    if (top + first + lane_index() < n) out(at(top + first + lane_index()), side) = x[0];
    __syncwarp();
  }
  if (lane_index() == 0) bands_done.store(own_band + 1, cuda::memory_order_release);
}

}  // namespace

template <class T>
void substitute(const Lu<T>& lu, MatrixView<T> b, const SubstitutionBuffers<T>& buffers,
                StreamHandle stream) {
  const Launch how{
      .blocks = ceil_div(b.rows, band<T>) * b.cols, .threads = threads, .stream = stream, .early = true};
  launch(substitution_kernel<T, false>, how, lu, b, buffers.y, buffers.counters);
  launch(substitution_kernel<T, true>, how, lu, buffers.y, b, buffers.counters + buffers.counter_count() / 2);
}

#define PODIUM_INSTANTIATE(T) \
  template void substitute(const Lu<T>&, MatrixView<T>, const SubstitutionBuffers<T>&, StreamHandle);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
