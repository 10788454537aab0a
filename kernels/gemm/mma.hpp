// f16, bf16 and tf32 on the mma pipeline.
#pragma once

#include <optional>

#include "kernels/gemm/mma/tiling.hpp"

namespace podium {

/// Turing takes only f16. If k is zero, or repacking would need twice the operands' memory, `wmma` does the
/// work.
template <class T>
Plan plan_mma(const Gemm<T>& gemm, const RatedCard& card = rated_card(),
              const std::optional<MmaTiling>& forced = {});

/// Empty unless k is positive, all rows of the factors are aligned, and the card's tensor cores take the
/// type.
template <class T>
std::optional<CostedPlan> plan_mma_batch(const Batch<Gemm<T>>& batch, const RatedCard& card = rated_card());

}  // namespace podium
