// The consumers of the pipeline for split numbers. The tensor core truncates as it adds, so its errors would
// pile up along k. It is therefore given only 32 steps at a time, and CUDA cores add those sums with proper
// rounding. While one warpgroup adds, the other multiplies.
#include "kernels/gemm/split_f16/pieces.hpp"
#include "kernels/gemm/wgmma/instruction.cuh"
#include "kernels/gemm/wgmma/store.cuh"

namespace podium {
namespace {

template <int tile>
using Ring = Pipeline<wgmma_tiles[tile].x_lines, wgmma_tiles[tile].y_lines, 2, 0>;

/// Slices of a packed row: the high halves are in the first two, and the low ones in the last two.
constexpr int high = 0;
constexpr int low = 2;

template <class Stages, int count>
__device__ __forceinline__ void multiply(float (&sums)[count], Stages& ring, int steps) {
  constexpr int piece = count < 64 ? count : 64;  // There are no registers for a second set of 128 sums.
  const int x_offset = from_lane(warp_index() / 4, 0) * 64 * row_bytes;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const unsigned char* const tiles = ring.acquire();
    const TileDescriptor<true> x(tiles + x_offset);
    const TileDescriptor<true> y(tiles + Stages::x_bytes);
#pragma unroll
    for (int first = 0; first < count; first += piece) {
      float fresh[piece];
      const auto product = [&](int x_slice, int y_slice, bool adds) {
        wgmma<Half, true, true>(fresh, x.at(x_slice), y.at(y_slice, 2 * first), adds);
      };
      // The small terms come first, while the sum is small too. Low times low is below f32's precision.
      wgmma_fence();
      product(low, high, false);
      product(low + 1, high + 1, true);
      product(high, low, true);
      product(high + 1, low + 1, true);
      product(high, high, true);
      product(high + 1, high + 1, true);
      wgmma_commit();
      wgmma_wait<0>();
      pin_registers(fresh);
      if (first + piece == count) ring.release();
#pragma unroll
      for (int i = 0; i < piece; ++i) sums[first + i] += fresh[i];
      pin_registers(sums);
    }
  }
}

template <class T>
struct Results {
  FloatOutput<T> floats;
  Index part_stride;
  SplitFactor a;
  SplitFactor b;
  Index depth;
};

template <class T, int tile>
__global__ void __launch_bounds__(Ring<tile>::threads, 1)
    split_kernel(const __grid_constant__ Feed feed, const __grid_constant__ Results<T> results,
                 Guard* guard) {
  constexpr int count = wgmma_tiles[tile].y_lines / 2;
  extern __shared__ __align__(1024) unsigned char shared[];
  Ring<tile> ring(feed, shared);
  await_previous_kernel();
  admit_next_kernel();
  const bool accepted = guard->accepts(results.depth);
  if (blockIdx.x == 0 && threadIdx.x == 0) (accepted ? guard->accepted : guard->rejected) = 1;
  if (!accepted) return;

  ring.run([&](const WorkItem& item) {
    const int top = item.x_line + warp_index() * 16;
    FloatOutput<T> to = results.floats;
    if (!(to.beta == T{})) {
      for (int j = lane_index() / 16 * 32; j < 2 * count && item.y_line + j < to.out.cols; j += 64) {
        if (top + lane_index() % 16 < to.out.rows)
          prefetch_to_l2(&to.out(top + lane_index() % 16, item.y_line + j));
      }
    }
    float sums[count] = {};
    multiply(sums, ring, item.steps);

    // Undo the scaling. Lines beyond the matrix take the last one's scale, and are not stored.
    const auto scale_of = [](const SplitFactor& factor, int line) {
      return __ldg(factor.scales + min(line, static_cast<int>(factor.lines) - 1));
    };
    const float row_scales[2] = {scale_of(results.a, top + PlainPairs::lane_row()),
                                 scale_of(results.a, top + PlainPairs::lane_row() + 8)};
#pragma unroll
    for (int r = 0; r < count; ++r) {
      sums[r] *= row_scales[r / 2 % 2] *
                 scale_of(results.b, item.y_line + PlainPairs::lane_col() + PlainPairs::col(r / 2) + r % 2);
    }
    to.out.data += item.part * results.part_stride;
    store_floats<PlainPairs>(sums, to, top, item.y_line);
  });
}

}  // namespace

template <class T>
void multiply_split(const Gemm<T>& gemm, const SplitBuffers<T>& buffers, const WgmmaTiling& tiling,
                    const PartialSums<T>& partial, Guard* guard, StreamHandle stream) {
  constexpr int parts = SplitBuffers<T>::parts;
  const bool whole = partial.parts == 1;
  const MatrixView<T> out = whole ? gemm.c : MatrixView<T>{partial.data, gemm.m(), partial.ld, partial.ld};
  const Results<T> results{{{reinterpret_cast<float*>(out.data), out.rows, parts * out.cols, parts * out.ld},
                            whole ? gemm.alpha : convert<T>(1.0),
                            whole ? gemm.beta : T{}},
                           parts * partial.part_stride,
                           buffers.a,
                           buffers.b,
                           buffers.depth};
  const Feed feed = make_feed(buffers.a.factor(), buffers.b.factor(), tiling.shape());
  with_index<split_f16_tiles>(tiling.tile, [&](auto tile) {
    launch(split_kernel<T, tile>, pipeline_launch<Ring<tile>>(feed, stream, true), feed, results, guard);
  });
}

#define PODIUM_INSTANTIATE(T)                                                              \
  template void multiply_split(const Gemm<T>&, const SplitBuffers<T>&, const WgmmaTiling&, \
                               const PartialSums<T>&, Guard*, StreamHandle);
PODIUM_INSTANTIATE(float)
PODIUM_INSTANTIATE(Complex32)

}  // namespace podium
