// The consumers of the pipeline for split numbers. The tensor core truncates as it adds, so its errors would
// pile up along k. It is therefore given only a short stretch at a time, and CUDA cores add those sums with
// proper rounding. While one warpgroup adds, the other multiplies.
#include "kernels/gemm/split_f16/pieces.hpp"
#include "kernels/gemm/wgmma/instruction.cuh"
#include "kernels/gemm/wgmma/store.cuh"

namespace podium {
namespace {

template <int tile>
using Ring = Pipeline<TileOf<Half, wgmma_tiles[tile].x_lines, true>,
                      TileOf<Half, wgmma_tiles[tile].y_lines, true>, 2, 8 * float_staging_bytes>;

/// Enqueues one stage's products for the lines of Y from `y_line` on.
template <int count>
__device__ __forceinline__ void multiply_stage(float (&fresh)[count], const unsigned char* x_tile,
                                               const unsigned char* y_tile, int y_line, bool adds) {
  const TileDescriptor<true> x(x_tile);
  const TileDescriptor<true> y(y_tile);
  const auto product = [&](int x_slice, int y_slice, bool keeps = true) {
    wgmma<Half, true, true>(fresh, x.at(x_slice), y.at(y_slice, y_line), keeps);
  };
  // The small terms come first, while the sum is small too. Low times low is left out: it is about u.
  wgmma_fence();
  product(low_slice, high_slice, adds);
  product(low_slice + 1, high_slice + 1);
  product(high_slice, low_slice);
  product(high_slice + 1, low_slice + 1);
  product(high_slice, high_slice);
  product(high_slice + 1, high_slice + 1);
  wgmma_commit();
}

template <int count, int piece>
__device__ __forceinline__ void promote(float (&sums)[count], int first, float (&fresh)[piece]) {
  pin_registers(fresh);
#pragma unroll
  for (int i = 0; i < piece; ++i) sums[first + i] += fresh[i];
  pin_registers(sums);
}

/// `stretch` stages are summed by the tensor core.
template <class Stages, int count>
__device__ __forceinline__ void multiply(float (&sums)[count], Stages& ring, int steps, int stretch) {
  const int x_offset = ring.warp() / 4 * 64 * row_bytes;
  float fresh[count] = {};  // Left undefined, it would hold on to its registers all through the epilogue.
#pragma unroll 1
  for (; steps > 0; steps -= stretch) {
#pragma unroll 1
    for (int step = 0; step < min(stretch, steps); ++step) {
      const unsigned char* const tiles = ring.acquire();
      multiply_stage(fresh, tiles + x_offset, tiles + Stages::x_bytes, 0, step > 0);
      wgmma_wait<1>();
      if (step > 0) ring.release();
    }
    wgmma_wait<0>();
    ring.release();
    promote(sums, 0, fresh);
  }
}

/// There are no registers for a second set of 128 sums, so the widest tile takes each stage in halves.
template <class Stages>
__device__ __forceinline__ void multiply_in_halves(float (&sums)[128], Stages& ring, int steps) {
  const int x_offset = ring.warp() / 4 * 64 * row_bytes;
#pragma unroll 1
  for (; steps > 0; --steps) {
    const unsigned char* const tiles = ring.acquire();
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      float fresh[64];
      multiply_stage(fresh, tiles + x_offset, tiles + Stages::x_bytes, 128 * half, false);
      wgmma_wait<0>();
      if (half == 1) ring.release();
      promote(sums, 64 * half, fresh);
    }
  }
}

/// Truncating over P terms at a time costs about 0.2·P/√k of f32's own error. This keeps P near 1.5·√k, from
/// 32 to 128.
int stretch_for(Index depth) {
  return std::clamp(static_cast<int>(1.5 * std::sqrt(static_cast<double>(depth))) / numbers_per_row, 1, 4);
}

template <class T>
struct Results {
  FloatOutput<T> floats;
  Index part_stride;
  SplitFactor a;
  SplitFactor b;
  GuardRules rules;
  int stretch;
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
  if (guard->decide(results.rules, grid_thread() == 0) == no_level) return;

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
    if constexpr (count == 128) {
      multiply_in_halves(sums, ring, item.steps);
    } else {
      multiply(sums, ring, item.steps, results.stretch);
    }

    // Undo the scaling. Lines beyond the matrix get arbitrary scales, and are not stored.
    const float* const row_scales = results.a.scales + top + PlainPairs::lane_row();
    const float own_scales[2] = {row_scales[0], row_scales[8]};
    float col_scales[count / 16];  // The warp loads each once, and hands them round.
#pragma unroll
    for (int i = 0; i < count / 16; ++i)
      col_scales[i] = results.b.scales[item.y_line + 32 * i + lane_index()];
#pragma unroll
    for (int block = 0; block < count / 4; ++block) {
#pragma unroll
      for (int e = 0; e < 2; ++e) {
        const float scale = from_lane(col_scales[block / 4], block % 4 * 8 + PlainPairs::lane_col() + e);
        sums[4 * block + e] *= own_scales[0] * scale;
        sums[4 * block + 2 + e] *= own_scales[1] * scale;
      }
    }
    to.out.data += item.part * results.part_stride;
    store_floats<PlainPairs>(sums, to, ring.extra() + ring.warp() * float_staging_bytes, top, item.y_line);
  });
}

}  // namespace

template <class T>
void multiply_split(const Gemm<T>& gemm, const SplitBuffers<T>& buffers, const WgmmaTiling& tiling,
                    const PartialSums<T>& partial, Guard* guard, const GuardRules& rules,
                    int spared_multiprocessors, StreamHandle stream) {
  constexpr int parts = SplitBuffers<T>::parts;
  const bool whole = partial.parts == 1;
  const MatrixView<T> out = whole ? gemm.c : MatrixView<T>{partial.data, gemm.m(), partial.ld, partial.ld};
  const Results<T> results{{{reinterpret_cast<float*>(out.data), out.rows, parts * out.cols, parts * out.ld},
                            whole ? gemm.alpha : convert<T>(1.0),
                            whole ? gemm.beta : T{}},
                           parts * partial.part_stride,
                           buffers.a,
                           buffers.b,
                           rules,
                           stretch_for(buffers.depth)};
  const Feed feed = make_feed(buffers.a.factor(), buffers.b.factor(), tiling.shape(), spared_multiprocessors);
  with_index<split_f16_tiles>(tiling.tile, [&](auto tile) {
    launch(split_kernel<T, tile>, pipeline_launch<Ring<tile>>(feed, stream, true), feed, results, guard);
  });
}

#define PODIUM_INSTANTIATE(T)                                                              \
  template void multiply_split(const Gemm<T>&, const SplitBuffers<T>&, const WgmmaTiling&, \
                               const PartialSums<T>&, Guard*, const GuardRules&, int, StreamHandle);
PODIUM_INSTANTIATE(float)
PODIUM_INSTANTIATE(Complex32)

}  // namespace podium
