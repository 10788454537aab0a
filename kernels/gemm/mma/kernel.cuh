// The plain product on the mma pipeline, for f16, bf16 and tf32. It is a persistent kernel: a block takes
// tiles in turn.
#pragma once

#include "kernels/gemm/mma/kernel.hpp"
#include "kernels/gemm/mma/pipeline.cuh"
#include "kernels/gemm/mma/store.cuh"

namespace podium {

template <class T, int index, bool a_k_contiguous, bool b_k_contiguous, bool turing>
__global__ void __launch_bounds__(mma_tiles[index].threads(), mma_tiles[index].blocks)
    mma_kernel(Batch<Gemm<T>> batch, MmaGrid grid, PartialSums<float> partial) {
  if constexpr (turing || compiled_arch >= 80) {
    constexpr MmaTile tile = mma_tiles[index];
    using A = StagedTile<T, tile.m, a_k_contiguous>;
    using B = StagedTile<T, tile.n, b_k_contiguous>;
    static_assert(tile.threads() / 32 * SumPatch<tile.warp_n>::bytes <= tile.stage_bytes());
    extern __shared__ __align__(1024) unsigned char shared[];

    const int row = warp_index() / (tile.n / tile.warp_n) * tile.warp_m;
    const int col = warp_index() % (tile.n / tile.warp_n) * tile.warp_n;

    // An item is a tile of C and a part of k or a member.
    const auto pipeline_for = [&](const TilePosition& at) {
      const Gemm<T> gemm = batch[at.part];
      const int first_step = grid.stretch(at.part).first_step;
      return MmaPipeline<A, B, tile.threads()>(source_of<A>(gemm.a, Index{at.row} * tile.m, first_step),
                                               source_of<B>(gemm.b, Index{at.col} * tile.n, first_step),
                                               shared);
    };
    const auto start = [&](unsigned item) {
      const TilePosition at = grid.order.at(static_cast<int>(item));
      pipeline_for(at).template start<turing>(grid.stretch(at.part));
    };
    await_previous_kernel();
    admit_next_kernel();
    if (!turing) start(blockIdx.x);

    // The next item's first stage fills while the epilogue works in the second, which Turing lacks.
#pragma unroll 1
    for (unsigned item = blockIdx.x; item < grid.order.count; item += gridDim.x) {
      const TilePosition at = grid.order.at(static_cast<int>(item));
      WarpProduct<T, A, B, tile.warp_m, tile.warp_n, turing> warp(row, col);
      if (turing) start(item);
      pipeline_for(at).template run<turing>(warp, grid.stretch(at.part), grid.stages);
      if (!turing && item + gridDim.x < grid.order.count) start(item + gridDim.x);
      store_sums(warp.sums, batch[at.part], partial, at.part, Index{at.row} * tile.m + row,
                 Index{at.col} * tile.n + col, shared + (turing ? 0 : tile.stage_bytes()));
      __syncthreads();
    }
  }
}

template <class T>
void run_mma(const Batch<Gemm<T>>& batch, int tile, const PartialSums<float>& partial, StreamHandle stream,
             bool follows_kernel) {
  const Gemm<T>& gemm = batch.first;
  const MmaGrid grid(mma_tiles.at(tile), gemm.m(), gemm.n(), gemm.k(), row_bytes / sizeof(T), partial.parts,
                     static_cast<int>(batch.count));
  Launch how = grid.launch(mma_tiles.at(tile), stream, follows_kernel);
  how.blocks = std::min(how.blocks, Index{card().multiprocessors} * mma_tiles.at(tile).blocks);
  with_index<mma_tiles.size()>(tile, [&](auto index) {
    with_layouts(gemm, [&](auto a, auto b) {
      with_mma_form<T>([&](auto turing) {
        launch(mma_kernel<T, decltype(index)::value, decltype(a)::value, decltype(b)::value, turing>, how,
               batch, grid, partial);
      });
    });
  });
}

}  // namespace podium
