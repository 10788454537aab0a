// The tiles of `dmma` that Hopper's tensor copy engine feeds.
#pragma once

#include <array>

#include "kernels/gemm/gemm.hpp"

namespace podium {

struct PipelinedTile {
  int m, n;
  double slowdown;  ///< Its time for a step, over that of the tensor cores alone.
};

template <class T>
constexpr auto pipelined_dmma_tiles() {
  if constexpr (std::is_same_v<T, double>) {
    return std::array<PipelinedTile, 2>{{{128, 128, 1.03}, {128, 64, 1.09}}};
  } else if constexpr (std::is_same_v<T, Complex64>) {
    return std::array<PipelinedTile, 2>{{{128, 64, 1.03}, {64, 32, 1.17}}};
  } else {
    return std::array<PipelinedTile, 0>{};
  }
}

template <class T>
bool suits_pipelined_dmma(const Gemm<T>& gemm) {
  return gemm.k() > 0 && rows_are_aligned(gemm.a.data, gemm.a.ld) && rows_are_aligned(gemm.b.data, gemm.b.ld);
}

/// These do nothing if `only_if` points to 0.
void run_pipelined_dmma(const Gemm<double>& gemm, int tile, StreamHandle stream, const GemmOptions& options,
                        const int* only_if);
void run_pipelined_dmma(const Gemm<Complex64>& gemm, int tile, StreamHandle stream,
                        const GemmOptions& options, const int* only_if);

}  // namespace podium
