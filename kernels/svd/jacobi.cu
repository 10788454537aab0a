// One-sided block Jacobi, in one cooperative launch. Rotations make the rows of A orthogonal (its columns, if
// it is tall), and their lengths are then the singular values. Blocks of 16 rows meet in a tournament, and
// several thread blocks share the columns of each pair. Small matrices are limited by the latency of a
// rotation, and large ones by the CUDA cores: about ten sweeps each cost as much as five matrix products.
#include "harness/core/registry.hpp"
#include "kernels/gemm/gemm.hpp"
#include "kernels/svd/jacobi/factors.cuh"
#include "kernels/svd/jacobi/pair.cuh"
#include "kernels/svd/svd.hpp"

namespace podium {
namespace {

constexpr int most_sweeps = 200;
constexpr Index most_slices = 8;
/// A pair whose cosines are all below so many u is left alone.
constexpr float idle_units = 4;

struct Progress {
  Scale scale;
  int sweeps_needed;
};

template <class T>
struct Buffers {
  Buffers(const Svd<T>& svd, int slice_count, Workspace& workspace)
      : wanted(workspace.take<int>(1)),
        progress(workspace.take<Progress>(1)),
        rows{nullptr, round_up(svd.shorter(), pair_rows), svd.m() + svd.n(), round_up(svd.m() + svd.n(), 32)},
        pairs(static_cast<int>(rows.rows / pair_rows)),
        slices(slice_count),
        grams(workspace.take<T>(Index{pairs} * slices * gram_elements)),
        values(workspace.take<double>(svd.shorter())),
        order(workspace.take<int>(svd.shorter())) {
    rows.data = workspace.take<T>(rows.rows * rows.ld);
  }

  const int* wanted;
  Progress* progress;
  MatrixView<T>
      rows;  ///< The scaled matrix beside the product of all rotations. Zero rows fill the last pair.
  int pairs;
  int slices;
  T* grams;
  double* values;
  int* order;
};

template <class T>
__device__ void load_rows(const Svd<T>& svd, MatrixView<T> rows, int exponent) {
  const Index n = svd.longer();
  for (Index i = grid_warp(); i < rows.rows; i += grid_warps()) {
    for (Index c = lane_index(); c < rows.cols; c += 32) {
      T x = convert<T>(c - n == i ? 1.0F : 0.0F);
      if (i < svd.shorter() && c < n) x = shifted(svd.m() > svd.n() ? svd.a(c, i) : svd.a(i, c), exponent);
      rows(i, c) = x;
    }
  }
}

/// Every block of rows meets one other.
template <class T>
__device__ void play_round(const Svd<T>& svd, const Buffers<T>& buffers, int sweep, int round,
                           PairMemory<T>& shared) {
  const MatrixView<T> rows = buffers.rows;
  const int slices = buffers.slices;
  const int items = buffers.pairs * slices;
  const auto pair_of = [&](int item) {
    const auto [first, second] = match_at(item / slices, round, 2 * buffers.pairs);
    return RowPair<T>{&rows(first * block_rows, 0), &rows(second * block_rows, 0), rows.ld};
  };

  const Index gram_width = round_up(ceil_div(static_cast<int>(svd.longer()), slices), gram_step);
  for (int item = static_cast<int>(blockIdx.x); item < items; item += static_cast<int>(gridDim.x)) {
    const Index left = item % slices * gram_width;
    form_gram(pair_of(item), left, min(left + gram_width, svd.longer()), shared,
              buffers.grams + Index{item} * gram_elements);
  }
  if (slices > 1) {
    sync_grid();
  } else {
    __syncthreads();
  }

  // Each slice repeats the sweep on the Gram matrix, with the same bits. Rows of one block meet in round 0.
  const int count = static_cast<int>(min(round_up(svd.shorter(), 2), Index{pair_rows}));
  const Real<T> settled_units = std::fmax(2 * idle_units, std::sqrt(static_cast<float>(svd.longer())));
  const Index width = round_up(ceil_div(static_cast<int>(rows.cols), slices), 32);
  for (int item = static_cast<int>(blockIdx.x); item < items; item += static_cast<int>(gridDim.x)) {
    gather_gram(buffers.grams + Index{item - item % slices} * gram_elements, slices, shared);
    if (any_oblique(shared, settled_units)) {
      if (threadIdx.x == 0) atomicMax(&buffers.progress->sweeps_needed, sweep + 2);
    } else if (!any_oblique(shared, idle_units)) {
      continue;
    }
    sweep_gram(shared, round == 0 ? count : 0);
    const Index left = item % slices * width;
    rotate_rows(pair_of(item), count, left, min(left + width, rows.cols), shared);
  }
  sync_grid();
}

template <class T>
__global__ void __launch_bounds__(jacobi_threads, sizeof(T) < 16 ? 2 : 1)
    jacobi_kernel(Svd<T> svd, Buffers<T> buffers, bool as_fallback) {
  extern __shared__ __align__(16) unsigned char shared[];
  if (as_fallback && *buffers.wanted == 0) return;

  Progress& progress = *buffers.progress;
  if (grid_thread() == 0) progress = {.sweeps_needed = 1};
  sync_grid();
  measure_scale(svd.a, &progress.scale);
  sync_grid();
  if (!progress.scale.finite()) {
    report_failure(svd, info_not_finite);
    return;
  }
  load_rows(svd, buffers.rows, progress.scale.exponent());
  sync_grid();

  for (int sweep = 0; sweep < progress.sweeps_needed; ++sweep) {
    if (sweep == most_sweeps) {
      report_failure(svd, info_not_converged);
      return;
    }
    for (int round = 0; round < 2 * buffers.pairs - 1; ++round)
      play_round(svd, buffers, sweep, round, *reinterpret_cast<PairMemory<T>*>(shared));
  }
  write_factors(svd, progress.scale, buffers.rows, buffers.values, buffers.order);
}

template <class T>
Plan plan(const Svd<T>& svd, bool as_fallback) {
  if (svd.longer() > INT32_MAX / 4) throw Unsupported("m and n must be under 2^29");
  int resident = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, jacobi_kernel<T>, jacobi_threads,
                                                      sizeof(PairMemory<T>)));
  const Index room = Index{std::min(resident, 2)} * card().multiprocessors;
  const Index pairs = ceil_div(svd.shorter(), pair_rows);
  const auto slices = static_cast<int>(
      std::clamp<Index>(std::min(room / pairs, ceil_div(svd.longer(), gram_step)), 1, most_slices));
  // Completing a long basis has work for more blocks than the sweeps have.
  const Index blocks =
      std::min(room, std::max(pairs * slices, (svd.longer() - svd.shorter()) / (jacobi_threads / 32)));

  Workspace needed;
  Buffers<T>(svd, slices, needed);
  return {.workspace_bytes = needed.used_bytes(),
          .run =
              [=](Workspace workspace, StreamHandle stream) {
                launch(jacobi_kernel<T>,
                       {.blocks = blocks,
                        .threads = jacobi_threads,
                        .stream = stream,
                        .shared_bytes = sizeof(PairMemory<T>),
                        .cooperative = blocks > 1},
                       svd, Buffers<T>(svd, slices, workspace), as_fallback);
              },
          .route = {"jacobi", core_ceiling<T>}};
}

const Register<Variant> registration({
    .problem = "svd",
    .name = "jacobi",
    .summary = "one-sided block Jacobi in one launch",
    .rung = 10,
    .planners = for_types(
        BlasTypes{}, []<class T>(const Call& call) { return plan_jacobi_svd(svd_of<T>(call.operands)); }),
    .batches = batches_for(BlasTypes{},
                           []<class T>(const Call& call) {
                             const Batch<Svd<T>> batch = batch_of(call, svd_of<T>);
                             return fits_teams(batch) ? plan_jacobi_in_teams(batch)
                                                      : plan_side_by_side(batch, plan_jacobi_svd<T>);
                           }),
    .takes_fewer_vectors = true,
});

}  // namespace

template <class T>
Plan plan_jacobi_svd(const Svd<T>& svd) {
  return plan(svd, false);
}

template <class T>
Plan plan_jacobi_fallback(const Svd<T>& svd) {
  return plan(svd, true);
}

#define PODIUM_INSTANTIATE(T)                   \
  template Plan plan_jacobi_svd(const Svd<T>&); \
  template Plan plan_jacobi_fallback(const Svd<T>&);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
