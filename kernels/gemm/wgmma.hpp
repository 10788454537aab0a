// The kernels on Hopper's wgmma pipeline. They need a card of compute capability 9.0 exactly.
#pragma once

#include <optional>

#include "harness/base/error.hpp"
#include "kernels/gemm/wgmma/tiling.hpp"

namespace podium {

inline void require_hopper() {
  if (card().arch != 90) throw Unsupported("only compute capability 9.0 has wgmma");
}

/// f16, bf16 and tf32. Empty if k is zero, or if repacking would need twice the operands' memory.
template <class T>
std::optional<CostedPlan> plan_wgmma(const Gemm<T>& gemm, const std::optional<WgmmaTiling>& forced = {});

/// f32 and cf32. Empty if k is too short for f32's accuracy, or if packing would need twice the operands'
/// memory.
template <class T>
std::optional<CostedPlan> plan_split_f16(const Gemm<T>& gemm, const GemmOptions& options = {},
                                         const std::optional<WgmmaTiling>& forced = {});

}  // namespace podium
