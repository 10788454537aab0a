// GEMM on the 64-bit tensor cores. Asynchronous copies keep several tiles in flight, and each warp multiplies
// fragments from shared memory into its registers. 32-bit types are widened as they are read, which costs
// nothing on cards whose tensor cores do f64 as fast as their CUDA cores do f32. The limit is the tensor
// cores' rate.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "kernels/gemm/dmma/copier.cuh"
#include "kernels/gemm/dmma/pipelined.hpp"
#include "kernels/gemm/dmma/tiling.hpp"
#include "kernels/gemm/dmma/warp_tile.cuh"
#include "kernels/gemm/split_k.hpp"

namespace podium {
namespace {

/// Asks for the block's part of C to be brought into L2, so that the epilogue does not wait for memory.
template <class T>
__device__ void prefetch_c(const Gemm<T>& gemm, Index top, Index left, int m, int n) {
  const int pieces = ceil_div(n * static_cast<int>(sizeof(T)), 128);
  for (int piece = static_cast<int>(threadIdx.x); piece < m * pieces; piece += static_cast<int>(blockDim.x)) {
    const Index i = top + piece / pieces;
    const Index j = left + piece % pieces * (128 / sizeof(T));
    if (i < gemm.m() && j < gemm.n()) prefetch_to_l2(&gemm.c(i, j));
  }
}

/// `width` elements travel in one copy. `wide` selects Hopper's instruction.
template <class T, int index, int width, bool wide>
__global__ void __launch_bounds__(dmma_tiles<T>()[index].threads(), dmma_tiles<T>()[index].blocks)
    dmma_kernel(Batch<Gemm<T>> batch, TileOrder order, Index part_depth, PartialSums<T> partial,
                const int* only_if) {
  if constexpr (compiled_arch >= (wide ? 90 : 80)) {
    constexpr DmmaTile tile = dmma_tiles<T>()[index];
    constexpr int a_elements = tile.stage_elements(tile.m, sizeof(T));
    constexpr int stage_elements = a_elements + tile.stage_elements(tile.n, sizeof(T));
    extern __shared__ __align__(16) unsigned char shared[];
    T* const stages = reinterpret_cast<T*>(shared);

    // Find this block's tile and its part of k, or its member.
    const TilePosition at = order.at(static_cast<int>(blockIdx.x));
    const Index top = Index{at.row} * tile.m;
    const Index left = Index{at.col} * tile.n;
    const Gemm<T> gemm = batch[at.part];
    const Index first_p = batch.count > 1 ? 0 : at.part * part_depth;
    int depth_left = static_cast<int>(min(part_depth, gemm.k() - first_p));
    TileCopier<T, tile.m, tile.k, tile.threads(), width> a(gemm.a, top, first_p);
    TileCopier<T, tile.n, tile.k, tile.threads(), width> b(gemm.b, left, first_p);
    const auto start_copies = [&](int stage, int depth) {
      // Beyond the end of k the tiles are all zeros and nothing is read.
      a.copy(stages + stage * stage_elements, depth);
      b.copy(stages + stage * stage_elements + a_elements, depth);
      commit_copies();
    };

    await_previous_kernel();
    admit_next_kernel();
    if (only_if != nullptr && *only_if == 0) return;
#pragma unroll 1
    for (int stage = 0; stage < tile.stages - 1; ++stage) start_copies(stage, depth_left - stage * tile.k);
    if (gemm.reads_c() && partial.parts == 1) prefetch_c(gemm, top, left, tile.m, tile.n);

    // One barrier a step tells both that this stage has arrived and that the previous one is free.
    const int row = warp_index() / (tile.n / tile.warp_n) * tile.warp_m;
    const int col = warp_index() % (tile.n / tile.warp_n) * tile.warp_n;
    WarpTile<T, tile.warp_m, tile.warp_n, wide> sums;
#pragma unroll 1
    for (int stage = 0, free_stage = tile.stages - 1; depth_left > 0; depth_left -= tile.k) {
      await_copies<tile.stages - 2>();
      __syncthreads();
      const T* const tiles = stages + stage * stage_elements;
      const SharedLines<T> a_lines{tiles + row * a.line_stride(), a.line_stride(), a.k_stride()};
      const SharedLines<T> b_lines{tiles + a_elements + col * b.line_stride(), b.line_stride(), b.k_stride()};
#pragma unroll
      for (int p = 0; p < tile.k; p += 8) {
        sums.add_products(a_lines, b_lines, p);
        if (p == 0) start_copies(free_stage, depth_left - (tile.stages - 1) * tile.k);
      }
      free_stage = stage;
      stage = stage + 1 == tile.stages ? 0 : stage + 1;
    }

    // The copies beyond k must land before the stages serve the epilogue.
    static_assert(tile.threads() / 32 * 16 * tile.warp_n <= tile.stages * stage_elements);
    await_copies<0>();
    const bool whole = partial.parts == 1;
    sums.store(whole ? gemm.c : MatrixView<T>{&partial(at.part, 0, 0), gemm.m(), gemm.n(), partial.ld},
               top + row, left + col, whole ? gemm.alpha : convert<T>(1.0), whole ? gemm.beta : T{}, stages);
  }
}

template <class T, int index>
void launch_tile(const Batch<Gemm<T>>& batch, const PartialSums<T>& partial, Launch how, const int* only_if) {
  const Gemm<T>& gemm = batch.first;
  constexpr DmmaTile tile = dmma_tiles<T>()[index];
  const TileOrder order(ceil_div(gemm.m(), tile.m), ceil_div(gemm.n(), tile.n),
                        partial.parts * static_cast<int>(batch.count));
  const Index part_depth = round_up(ceil_div(gemm.k(), partial.parts), tile.k);
  how.blocks = order.count;
  how.threads = tile.threads();
  how.shared_bytes = tile.shared_bytes(sizeof(T));
  const auto in_vectors = [](const Factor<T>& factor) {
    return rows_are_aligned(factor.data, factor.ld) && factor.stored().cols % Vector<T>::size == 0;
  };
  const bool aligned = in_vectors(gemm.a) && in_vectors(gemm.b) && factors_are_aligned(batch);
  auto* const on_hopper =
      aligned ? dmma_kernel<T, index, Vector<T>::size, true> : dmma_kernel<T, index, 1, true>;
  launch(card().arch >= 90 ? on_hopper : dmma_kernel<T, index, 1, false>, how, batch, order, part_depth,
         partial, only_if);
}

const Register<Variant> registration({
    .problem = "gemm",
    .name = "dmma",
    .summary = "the 64-bit tensor cores, fed by asynchronous copies",
    .rung = 14,
    .min_arch = 80,
    .planners = gemm_planners(BlasTypes{}, [](const auto& gemm) { return plan_fastest_dmma(gemm).plan; }),
    .batches = batches_for(
        BlasTypes{}, []<class T>(const Call& call) { return plan_dmma_batch(gemm_batch_of<T>(call)).plan; }),
});

}  // namespace

template <class T>
void run_dmma(const Gemm<T>& gemm, const DmmaTiling& tiling, Workspace workspace, StreamHandle stream,
              const GemmOptions& options, const int* only_if) {
  if constexpr (!pipelined_dmma_tiles<T>().empty()) {
    if (tiling.pipelined) return run_pipelined_dmma(gemm, tiling.tile, stream, options, only_if);
  }
  const PartialSums<T> partial(gemm.m(), gemm.n(), tiling.parts, workspace);
  with_index<dmma_tiles<T>().size()>(tiling.tile, [&](auto index) {
    launch_tile<T, index>({gemm}, partial, {.stream = stream, .early = options.follows_kernel}, only_if);
  });
  add_partial_sums(gemm, partial, stream, only_if);
}

template <class T>
void run_dmma(const Batch<Gemm<T>>& batch, int tile, StreamHandle stream) {
  with_index<dmma_tiles<T>().size()>(
      tile, [&](auto index) { launch_tile<T, index>(batch, {}, {.stream = stream}, nullptr); });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T)                                                                            \
  template void run_dmma(const Batch<Gemm<T>>&, int, StreamHandle);                                      \
  template void run_dmma(const Gemm<T>&, const DmmaTiling&, Workspace, StreamHandle, const GemmOptions&, \
                         const int*);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
