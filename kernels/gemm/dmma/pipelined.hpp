#pragma once

#include "kernels/gemm/gemm.hpp"

namespace podium {

inline constexpr int pipelined_dmma_tile = 128;

inline bool suits_pipelined_dmma(const Gemm<double>& gemm) {
  return gemm.k() > 0 && rows_are_aligned(gemm.a.data, gemm.a.ld) && rows_are_aligned(gemm.b.data, gemm.b.ld);
}

/// f64 on Hopper, fed by its tensor copy engine.
Plan plan_pipelined_dmma(const Gemm<double>& gemm, const GemmOptions& options);

}  // namespace podium
