// Podium's SVD kernels. All operands are on the device, and A is left unchanged. A plan enqueues its work on
// the stream; it serves one call at a time, and different plans may run on different threads.
#pragma once

#include "reference/svd/arguments.hpp"

namespace podium {

struct SvdOptions {
  /// Whether 32-bit products may be built from 16-bit ones, as in GemmOptions.
  bool allow_emulation = true;
};

/// One-sided Jacobi rotations.
template <class T>
Plan plan_jacobi_svd(const Svd<T>& svd);

/// The fastest of Podium's kernels for the type, the shape and the card.
template <class T>
Plan plan_best_svd(const Svd<T>& svd, const SvdOptions& options = {});

}  // namespace podium
