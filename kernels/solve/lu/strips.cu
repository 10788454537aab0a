// Row exchanges fused with a triangular solve. Columns are independent, so each block takes a narrow strip of
// them: it gathers the rows that the pivots bring to the top, solves for them in shared memory, and writes
// them back.
#include "harness/device/launch.cuh"
#include "kernels/common/shuffle.cuh"
#include "kernels/solve/lu/pieces.hpp"
#include "kernels/solve/lu/triangle.cuh"

namespace podium {
namespace {

constexpr int threads = 256;
constexpr int warps = threads / 32;
constexpr int tile = 32;
static_assert(widest_strip_step <= threads, "a thread traces each row");

template <class T>
constexpr int strip = sizeof(T) == 16 ? 8 : 16;
template <class T>
constexpr int pitch = strip<T> + 1;

/// Solving with U is solving with a lower triangle whose rows and columns are counted from the end.
template <class T>
__device__ __forceinline__ Index mirrored(const StripWork<T>& work, int i) {
  return work.first + (work.upper ? work.width - 1 - i : i);
}

/// This thread's share of a 32x32 tile of the triangle, on its way to shared memory.
template <class T>
struct TriangleTile {
  __device__ __forceinline__ void fetch(const Lu<T>& lu, const StripWork<T>& work, int top, int left) {
#pragma unroll
    for (int e = 0; e < tile / warps; ++e) {
      const int i = top + e * warps + warp_index();
      const int j = left + lane_index();
      values[e] = i < work.width && j <= i ? lu.a(mirrored(work, i), mirrored(work, j)) : T{};
    }
  }

  __device__ __forceinline__ void store(T (&to)[tile][tile + 1]) const {
#pragma unroll
    for (int e = 0; e < tile / warps; ++e) to[e * warps + warp_index()][lane_index()] = values[e];
  }

  T values[tile / warps];
};

/// Forward substitution, 32 rows at a time. A lane has a row, and a warp one or two columns of the strip.
template <class T>
__device__ void solve_strip(const Lu<T>& lu, const StripWork<T>& work, TriangleTile<T>& next, T* rows) {
  constexpr int columns = strip<T> / warps;
  __shared__ T triangle[tile][tile + 1];
  T* const own = rows + warp_index() * columns;
  for (int top = 0; top < work.width; top += tile) {
    T x[columns];
    for (int left = 0; left <= top; left += tile) {
      __syncthreads();
      next.store(triangle);
      __syncthreads();
      next.fetch(lu, work, left < top ? top : top + tile, left < top ? left + tile : 0);
#pragma unroll
      for (int c = 0; c < columns && left == 0; ++c) x[c] = own[(top + lane_index()) * pitch<T> + c];
      if (left == top) break;
#pragma unroll
      for (int p = 0; p < tile; ++p) {
        const T factor = -triangle[lane_index()][p];
#pragma unroll
        for (int c = 0; c < columns; ++c) x[c] = multiply_add(factor, own[(left + p) * pitch<T> + c], x[c]);
      }
    }

    solve_triangle(triangle[lane_index()], work.upper, x);
#pragma unroll
    for (int c = 0; c < columns; ++c) own[(top + lane_index()) * pitch<T> + c] = x[c];
  }
  __syncthreads();
}

/// Follows each row of the step through the exchanges: backwards to find which row ends there, and forwards
/// to find where it ends itself.
template <class T>
__device__ void trace_rows(const Lu<T>& lu, const StripWork<T>& work, int* sources, int* targets) {
  __shared__ int pivots[widest_strip_step];
  const auto me = static_cast<int>(threadIdx.x);
  if (me < work.width)
    pivots[me] = work.exchanges ? static_cast<int>(lu.pivots[work.first + me] - work.first) : me;
  __syncthreads();
  if (me < work.width) {
    int source = me;
    int target = me;
#pragma unroll 8
    for (int up = 0; up < work.width; ++up) {
      const int down = work.width - 1 - up;
      source = source == down ? pivots[down] : source == pivots[down] ? down : source;
      target = target == up ? pivots[up] : target == pivots[up] ? up : target;
    }
    sources[me] = source;
    targets[me] = target;
  }
  __syncthreads();
}

template <class T>
__global__ void __launch_bounds__(threads) strips_kernel(Lu<T> lu, StripWork<T> work) {
  constexpr int rows_per_pass = threads / strip<T>;
  constexpr int batch = 4;
  __shared__ int sources[widest_strip_step];
  __shared__ int targets[widest_strip_step];
  extern __shared__ __align__(16) unsigned char shared[];
  T* const rows = reinterpret_cast<T*>(shared);

  const Index solved_strips = ceil_div(work.solved.cols, strip<T>);
  const bool solves = blockIdx.x < solved_strips;
  const MatrixView<T> columns = solves ? work.solved : work.only_moved;
  const int col = static_cast<int>(threadIdx.x % strip<T>);
  const Index j = (solves ? blockIdx.x : blockIdx.x - solved_strips) * strip<T> + col;
  const int first_row = static_cast<int>(threadIdx.x / strip<T>);
  const int height = j < columns.cols ? work.width : 0;
  const int padded_height = round_up(work.width, tile);

  await_previous_kernel();
  admit_next_kernel();
  TriangleTile<T> first_tile;
  if (solves) first_tile.fetch(lu, work, 0, 0);
  trace_rows(lu, work, sources, targets);

  // Gather the rows that end at the top. The first batch of those that they push out is loaded with them.
  const auto load_displaced = [&](int top, T(&values)[batch]) {
#pragma unroll
    for (int e = 0; e < batch; ++e) {
      const int i = top + e * rows_per_pass;
      if (i < height && targets[i] >= work.width) values[e] = columns(work.first + i, j);
    }
  };
  T displaced[batch] = {};
  load_displaced(first_row, displaced);
  for (int top = first_row; top < padded_height; top += batch * rows_per_pass) {
    T values[batch];
#pragma unroll
    for (int e = 0; e < batch; ++e) {
      const int i = top + e * rows_per_pass;
      values[e] = i < height ? columns(mirrored(work, sources[i]), j) : T{};
    }
#pragma unroll
    for (int e = 0; e < batch; ++e) {
      if (top + e * rows_per_pass < padded_height)
        rows[(top + e * rows_per_pass) * pitch<T> + col] = values[e];
    }
  }
  __syncthreads();
  for (int top = first_row; top < height; top += batch * rows_per_pass) {
    if (top != first_row) load_displaced(top, displaced);
#pragma unroll
    for (int e = 0; e < batch; ++e) {
      const int i = top + e * rows_per_pass;
      if (i < height && targets[i] >= work.width) columns(work.first + targets[i], j) = displaced[e];
    }
  }

  if (solves) solve_strip(lu, work, first_tile, rows);
  for (int i = first_row; i < height; i += rows_per_pass)
    columns(mirrored(work, i), j) = rows[i * pitch<T> + col];
}

}  // namespace

template <class T>
void process_strips(const Lu<T>& lu, const StripWork<T>& work, StreamHandle stream) {
  const Launch how{.blocks = ceil_div(work.solved.cols, strip<T>) + ceil_div(work.only_moved.cols, strip<T>),
                   .threads = threads,
                   .stream = stream,
                   .shared_bytes = sizeof(T) * round_up(work.width, tile) * pitch<T>,
                   .early = !work.after_join};
  launch(strips_kernel<T>, how, lu, work);
}

#define PODIUM_INSTANTIATE(T) template void process_strips(const Lu<T>&, const StripWork<T>&, StreamHandle);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
