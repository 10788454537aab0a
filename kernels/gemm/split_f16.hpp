// f32 and cf32 from three f16 products, on the wgmma pipeline if the card has it and else on that of mma.
#pragma once

#include <optional>

#include "kernels/gemm/wgmma/tiling.hpp"

namespace podium {

/// Empty if k is too short for f32's accuracy, or if packing would need twice the operands' memory. Without
/// wgmma, only the parts of `forced` count.
template <class T>
std::optional<CostedPlan> plan_split_f16(const Gemm<T>& gemm, const GemmOptions& options = {},
                                         const RatedCard& card = rated_card(),
                                         const std::optional<WgmmaTiling>& forced = {});

/// Empty without wgmma, for cf32, or if k is too short.
template <class T>
std::optional<CostedPlan> plan_split_batch(const Batch<Gemm<T>>& batch, const RatedCard& card = rated_card());

}  // namespace podium
