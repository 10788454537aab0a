// f64, cf64 and cf32 from exact int8 products.
#pragma once

#include <optional>

#include "kernels/gemm/gemm.hpp"

namespace podium {

/// Empty if k is zero, or if not even one tile's planes fit in the workspace.
template <class T>
std::optional<CostedPlan> plan_ozaki(const Gemm<T>& gemm, const GemmOptions& options = {},
                                     const RatedCard& card = rated_card());

/// Empty unless it is faster than so many clocks, and an input that its scores reject costs at most a tenth
/// more than the native kernel.
template <class T>
std::optional<CostedPlan> plan_ozaki_if_faster(const Gemm<T>& gemm, const GemmOptions& options,
                                               const RatedCard& card, double native_clocks,
                                               double rival_clocks);

}  // namespace podium
