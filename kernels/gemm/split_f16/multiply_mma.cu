// Split numbers on the mma pipeline. The tensor cores of older cards truncate more often than Hopper's, and
// so they sum only one step, 32 terms, before CUDA cores add that sum with proper rounding.
#include "kernels/gemm/mma/pipeline.cuh"
#include "kernels/gemm/mma/store.cuh"
#include "kernels/gemm/split_f16/pieces.hpp"

namespace podium {
namespace {

constexpr MmaTile split_tile = split_mma_tile;
using SplitA = StagedTile<Half, split_tile.m, true>;
using SplitB = StagedTile<Half, split_tile.n, true>;

/// A product needs both halves of its numbers, and so a phase is not a slice, but a quarter of the warp's
/// part of C: the upper or lower 32 rows, by the left or right 16 columns.
template <bool turing>
class SplitWarp {
  static_assert(split_tile.warp_m == 64 && split_tile.warp_n == 32);

 public:
  static constexpr int copying_phases = 2;

  __device__ __forceinline__ SplitWarp(int row, int col) : a_reader_(row), b_reader_(col) {}

  __device__ __forceinline__ void read(int phase, unsigned a_tile, unsigned b_tile) {
#pragma unroll
    for (int slice = 0; slice < 4; ++slice) {
      if (phase < 2) b_reader_.read(b_[phase][slice], b_tile, 16 * phase, slice);
#pragma unroll
      for (int i = phase; i < phase + 2 && phase % 2 == 0; ++i)
        a_reader_.read(a_[i][slice], a_tile, 16 * i, slice);
    }
  }

  __device__ __forceinline__ void multiply(int phase) {
    float fresh[4][4] = {};
    const auto product = [&](int a_slice, int b_slice) {
#pragma unroll
      for (int f = 0; f < 4; ++f)
        mma<Half, turing>(fresh[f], a_[phase / 2 * 2 + f / 2][a_slice], &b_[phase % 2][b_slice][f % 2 * 2]);
    };
    // The small terms come first, while the sum is small too. Low times low is left out: it is about u.
    product(low_slice, high_slice);
    product(high_slice, low_slice);
    product(low_slice + 1, high_slice + 1);
    product(high_slice + 1, low_slice + 1);
    product(high_slice, high_slice);
    product(high_slice + 1, high_slice + 1);
#pragma unroll
    for (int e = 0; e < 16; ++e)
      sums[phase / 2 * 2 + e / 8][phase % 2 * 2 + e / 4 % 2][e % 4] += fresh[e / 4][e % 4];
  }

  float sums[4][4][4] = {};

 private:
  FragmentReader<SplitA, false> a_reader_;
  FragmentReader<SplitB, true> b_reader_;
  unsigned a_[4][4][4];
  unsigned b_[2][4][4];
};

template <class T, bool turing>
__global__ void __launch_bounds__(split_tile.threads(), split_tile.blocks)
    split_mma_kernel(Gemm<T> gemm, SplitBuffers<T> buffers, MmaGrid grid, PartialSums<T> partial,
                     Guard* guard, const __grid_constant__ GuardRules rules) {
  if constexpr (turing || compiled_arch >= 80) {
    extern __shared__ __align__(1024) unsigned char shared[];
    const TilePosition at = grid.order.at(static_cast<int>(blockIdx.x));
    const Stretch stretch = grid.stretch(at.part);
    const Index top = Index{at.row} * SplitA::lines;
    const Index left = Index{at.col} * SplitB::lines;
    const int row = warp_index() / 4 * 64;
    const int col = warp_index() % 4 * 32;
    MmaPipeline<SplitA, SplitB, split_tile.threads()> pipeline(
        source_of<SplitA>(buffers.a.factor(), top, stretch.first_step),
        source_of<SplitB>(buffers.b.factor(), left, stretch.first_step), shared);
    SplitWarp<turing> warp(row, col);

    await_previous_kernel();
    admit_next_kernel();
    if (guard->decide(rules, grid_thread() == 0) == no_level) return;
    pipeline.start<turing>(stretch);
    pipeline.template run<turing>(warp, stretch, grid.stages);

    // Undo the scaling. Lines beyond the matrix get arbitrary scales, and are not stored.
    const float* const row_scales = buffers.a.scales + top + row + lane_index() / 4;
    const float* const col_scales = buffers.b.scales + left + col + lane_index() % 4 * 2;
#pragma unroll
    for (int e = 0; e < 64; ++e) {
      warp.sums[e / 16][e / 4 % 4][e % 4] *=
          row_scales[e / 16 * 16 + e % 4 / 2 * 8] * col_scales[e / 4 % 4 * 8 + e % 2];
    }
    store_sums(warp.sums, gemm, partial, at.part, top + row, (left + col) / SplitBuffers<T>::parts, shared);
  }
}

}  // namespace

template <class T>
void multiply_split_by_mma(const Gemm<T>& gemm, const SplitBuffers<T>& buffers, const PartialSums<T>& partial,
                           Guard* guard, const GuardRules& rules, StreamHandle stream) {
  const MmaGrid grid(split_tile, buffers.a.lines, buffers.b.lines, buffers.a.ld, SplitA::depth,
                     partial.parts);
  with_mma_form<Half>([&](auto turing) {
    launch(split_mma_kernel<T, turing>, grid.launch(split_tile, stream, true), gemm, buffers, grid, partial,
           guard, rules);
  });
}

#define PODIUM_INSTANTIATE(T)                                                                                \
  template void multiply_split_by_mma(const Gemm<T>&, const SplitBuffers<T>&, const PartialSums<T>&, Guard*, \
                                      const GuardRules&, StreamHandle);
PODIUM_INSTANTIATE(float)
PODIUM_INSTANTIATE(Complex32)

}  // namespace podium
