// The consumers of the pipeline for f16, bf16 and tf32: each warpgroup multiplies 64 lines of X by all of Y.
#pragma once

#include "kernels/gemm/wgmma/kernel.hpp"
#include "kernels/gemm/wgmma/main_loop.cuh"
#include "kernels/gemm/wgmma/store.cuh"

namespace podium {

template <class T, int tile, bool a_k_contiguous, bool b_k_contiguous>
struct WgmmaConfig {
  static constexpr bool is_tf32 = std::is_same_v<T, Tf32>;
  static constexpr bool exchanged = is_tf32 && !b_k_contiguous;
  using X = TileOf<T, wgmma_tiles[tile].x_lines, exchanged ? b_k_contiguous : a_k_contiguous>;
  using Y = TileOf<T, wgmma_tiles[tile].y_lines, exchanged ? a_k_contiguous : b_k_contiguous>;
  static constexpr bool from_registers = is_tf32 && !X::k_contiguous;
  static constexpr int consumers = X::lines / 64;
  static constexpr int staging_bytes = is_tf32 ? float_staging_bytes : warp_staging_bytes;
  using Ring = Pipeline<X, Y, consumers, 4 * consumers * staging_bytes>;
  using Pairs = std::conditional_t<exchanged, TransposedPairs,
                                   std::conditional_t<from_registers, InterleavedPairs, PlainPairs>>;
};

/// A tf32 X that does not run along k is read into registers, two neighbouring lines at a time. Half of the
/// lanes read their two values of k in the other order, which keeps the reads free of bank conflicts.
template <class Ring, int count>
__device__ __forceinline__ void multiply_from_registers(float (&sums)[count], Ring& ring, int steps) {
  const int line = warp_index() * 16 + lane_index() / 4 * 2;
  const bool reversed = lane_index() / 8 % 2 == 1;
  const auto offset_of = [&](int p) {
    return (line / 32 * 32 + p) * row_bytes + (line % 32 / 4 ^ p) * 16 + line % 4 * 4;
  };
  const int first_offset = offset_of(lane_index() % 4 + (reversed ? 4 : 0));
  const int second_offset = offset_of(lane_index() % 4 + (reversed ? 0 : 4));
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const unsigned char* const tiles = ring.acquire();
    const TileDescriptor<true> y(tiles + Ring::x_bytes);
    unsigned x[4][4];
#pragma unroll
    for (int slice = 0; slice < 4; ++slice) {
      const uint2 first = *reinterpret_cast<const uint2*>(tiles + slice * 8 * row_bytes + first_offset);
      const uint2 second = *reinterpret_cast<const uint2*>(tiles + slice * 8 * row_bytes + second_offset);
      x[slice][0] = reversed ? second.x : first.x;
      x[slice][1] = reversed ? second.y : first.y;
      x[slice][2] = reversed ? first.x : second.x;
      x[slice][3] = reversed ? first.y : second.y;
#pragma unroll
      for (unsigned& value : x[slice]) asm volatile("" : "+r"(value)::"memory");
    }
    wgmma_fence();
#pragma unroll
    for (int slice = 0; slice < 4; ++slice) wgmma(sums, x[slice], y.at(slice), step > 0 || slice > 0);
    wgmma_commit();
    wgmma_wait<0>();
    ring.release_after_loads();
  }
  pin_registers(sums);
}

template <class T>
struct WgmmaResults {
  NarrowOutput<T> narrow;
  FloatOutput<float> floats;  ///< For tf32, and for the first part of k if there are several.
  Index part_stride;
  bool in_parts;
  Index x_lines;
};

template <class T, int tile, bool a_k_contiguous, bool b_k_contiguous>
__global__ void __launch_bounds__(WgmmaConfig<T, tile, a_k_contiguous, b_k_contiguous>::Ring::threads, 1)
    wgmma_kernel(const __grid_constant__ Feed feed, const __grid_constant__ WgmmaResults<T> results) {
  using Config = WgmmaConfig<T, tile, a_k_contiguous, b_k_contiguous>;
  constexpr bool is_tf32 = Config::is_tf32;
  extern __shared__ __align__(1024) unsigned char shared[];
  if (!is_tf32 && threadIdx.x == 32 && results.narrow.by_tma) prefetch_tensor_map(results.narrow.map);
  typename Config::Ring ring(feed, shared);
  await_previous_kernel();
  admit_next_kernel();

  int boxes_staged = 0;
  ring.run([&](const WorkItem& item) {
    float sums[Config::Y::lines / 2];
    begin_sums(sums);
    if constexpr (Config::from_registers) {
      multiply_from_registers(sums, ring, item.steps);
    } else {
      multiply_shared<T, a_k_contiguous, b_k_contiguous>(sums, ring, item.steps);
    }

    const int x_line = item.x_line + ring.warp() * 16;
    if (feed.gathered > 1 && !ring.gather(sums, x_line < results.x_lines)) return;
    unsigned char* const staging = ring.extra() + ring.warp() * Config::staging_bytes;
    if (is_tf32 || results.in_parts) {
      FloatOutput<float> to = results.floats;
      to.out.data += item.part * results.part_stride;
      if constexpr (!is_tf32) to = {to.out, 1, 0};
      store_floats<typename Config::Pairs>(sums, to, staging, Config::exchanged ? item.y_line : x_line,
                                           Config::exchanged ? x_line : item.y_line);
    } else if constexpr (!is_tf32) {
      store_narrow(sums, results.narrow, staging, boxes_staged, x_line, item.y_line);
    }
  });
  if constexpr (!is_tf32) await_narrow_stores();
}

template <class T>
WgmmaResults<T> describe_results(const Gemm<T>& gemm, const PartialSums<float>& partial) {
  WgmmaResults<T> results{};
  results.part_stride = partial.parts > 1 ? partial.part_stride : 0;
  results.in_parts = partial.parts > 1;
  results.x_lines = exchanges_factors(gemm) ? gemm.n() : gemm.m();
  const MatrixView<T> c = gemm.c;
  if (partial.parts > 1) {
    results.floats = {{partial.data, c.rows, partial.ld, partial.ld}, 1, 0};
  } else if constexpr (std::is_same_v<T, Tf32>) {
    results.floats = {{&c.data->value, c.rows, c.cols, c.ld}, gemm.alpha, gemm.beta};
  } else {
    const bool by_tma = rows_are_aligned(c.data, c.ld) && c.cols % 8 == 0;
    results.narrow = NarrowOutput<T>{CUtensorMap{}, by_tma, c, gemm.alpha, gemm.beta};
    if (by_tma) results.narrow.map = make_tensor_map(c.data, c.rows, c.cols, c.ld, sizeof(T), 16);
  }
  return results;
}

template <class T>
void run_wgmma(const Gemm<T>& gemm, const WgmmaTiling& tiling, const PartialSums<float>& partial,
               StreamHandle stream, bool follows_kernel) {
  const Feed feed = exchanges_factors(gemm) ? make_feed(gemm.b, gemm.a, tiling.shape())
                                            : make_feed(gemm.a, gemm.b, tiling.shape());
  with_index<wgmma_tile_count(sizeof(T))>(tiling.tile, [&](auto tile) {
    with_layouts(gemm, [&](auto a, auto b) {
      constexpr int index = decltype(tile)::value;
      if constexpr (sizeof(T) == 2 || decltype(a)::value || decltype(b)::value) {
        launch(wgmma_kernel<T, index, a, b>,
               pipeline_launch<typename WgmmaConfig<T, index, a, b>::Ring>(feed, stream, follows_kernel),
               feed, describe_results(gemm, partial));
      }
    });
  });
}

}  // namespace podium
