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

/// The same, if it beats a native kernel that takes `native_clocks`, and adds at most a tenth to those when
/// the guard rejects the input.
template <class T>
std::optional<Plan> plan_ozaki_if_it_pays(const Gemm<T>& gemm, const GemmOptions& options,
                                          double native_clocks);

}  // namespace podium
