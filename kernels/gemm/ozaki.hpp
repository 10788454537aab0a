// f64 and cf64 from exact int8 products. It needs a card of compute capability 9.0 exactly.
#pragma once

#include <optional>

#include "kernels/gemm/gemm.hpp"
#include "kernels/gemm/ozaki/settings.hpp"

namespace podium {

/// Empty if k is zero, or if not even one tile's planes fit in the workspace.
template <class T>
std::optional<CostedPlan> plan_ozaki(const Gemm<T>& gemm, const GemmOptions& options = {},
                                     const OzakiSettings& settings = {});

/// `ozaki` on Hopper, if the options allow it, it is the faster, and an input that its guard rejects costs at
/// most a tenth more. Otherwise `dmma`.
template <class T>
Plan plan_ozaki_or_dmma(const Gemm<T>& gemm, const GemmOptions& options, const OzakiSettings& settings = {});

}  // namespace podium
