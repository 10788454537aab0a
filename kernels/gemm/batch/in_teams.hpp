// The kernel that takes any batch of products.
#pragma once

#include <optional>

#include "kernels/gemm/gemm.hpp"

namespace podium {

/// On CUDA cores, for any type, layout and card. The clocks leave out the memory's bandwidth.
template <class T>
CostedPlan plan_in_teams(const Batch<Gemm<T>>& batch, const RatedCard& card);

/// The plan that was made, or that one if none was.
template <class T>
Plan or_in_teams(std::optional<CostedPlan> made, const Batch<Gemm<T>>& batch) {
  return made ? std::move(made->plan) : plan_in_teams(batch, rated_card()).plan;
}

}  // namespace podium
