// Podium's SVD kernels. All operands are on the device, and A is left unchanged. A plan enqueues its work on
// the stream without waiting, calls no NVIDIA library, and serves one call at a time.
#pragma once

#include "reference/svd/arguments.hpp"

namespace podium {

struct SvdOptions {
  /// Whether 32-bit products may be built from 16-bit ones, as in GemmOptions.
  bool allow_emulation = true;
};

/// One-sided block Jacobi, in one launch.
template <class T>
Plan plan_jacobi_svd(const Svd<T>& svd);

/// The same, but it does nothing if the first int of its workspace is 0.
template <class T>
Plan plan_jacobi_fallback(const Svd<T>& svd);

/// Householder reduction and bisection, with Jacobi behind it for values that lie too close together.
template <class T>
Plan plan_bidiagonal_svd(const Svd<T>& svd, const SvdOptions& options = {});

/// The fastest of Podium's kernels for the type, the shape and the card.
template <class T>
Plan plan_best_svd(const Svd<T>& svd, const SvdOptions& options = {});

}  // namespace podium
