// f64 and cf64 from exact int8 products. It needs a card of compute capability 9.0 exactly.
#pragma once

#include <optional>

#include "kernels/gemm/gemm.hpp"

namespace podium {

/// For tests: each but the first can make the result wrong.
struct OzakiSettings {
  /// By default, the lesser of 2.5 times the operands and what the card has free.
  std::optional<double> workspace_limit_bytes;
  bool guarded = true;
  int missing_moduli = 0;
};

/// Empty if k is zero, or if not even one tile's planes fit in the workspace.
template <class T>
std::optional<CostedPlan> plan_ozaki(const Gemm<T>& gemm, const GemmOptions& options = {},
                                     const OzakiSettings& settings = {});

/// What `plan_ozaki` would expect with all the memory that it wants. Unlike planning, this is cheap.
template <class T>
double least_ozaki_clocks(const Gemm<T>& gemm);

}  // namespace podium
