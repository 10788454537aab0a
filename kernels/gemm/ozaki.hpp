// f64 and cf64 from exact int8 products. It needs a card of compute capability 9.0 exactly.
#pragma once

#include <optional>

#include "kernels/gemm/gemm.hpp"

namespace podium {

struct OzakiSettings {
  /// By default 2.5 times the operands. What the card has free lowers it.
  std::optional<double> workspace_limit_bytes;
  /// Takes the extra modulus for every input, and so errs far less than a native product.
  bool most_accurate = false;

  // For tests: these make the result wrong.
  bool guarded = true;
  int missing_moduli = 0;
};

/// Empty if k is zero, or if not even one tile's planes fit in the workspace.
template <class T>
std::optional<CostedPlan> plan_ozaki(const Gemm<T>& gemm, const GemmOptions& options = {},
                                     const OzakiSettings& settings = {});

/// `ozaki` on Hopper, if the options allow it, it is the faster, and an input that its guard rejects costs at
/// most a tenth more. Otherwise `dmma`.
template <class T>
Plan plan_ozaki_or_dmma(const Gemm<T>& gemm, const GemmOptions& options, const OzakiSettings& settings = {});

}  // namespace podium
