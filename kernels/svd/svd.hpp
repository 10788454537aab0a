// Podium's SVD kernels. All operands are on the device, and A is left unchanged. A plan calls no NVIDIA
// library, and serves one call at a time. Only that of `plan_tall_svd` waits for the card.
#pragma once

#include "kernels/common/batch.hpp"

namespace podium {

struct SvdOptions {
  /// Whether 32-bit products may be built from 16-bit ones, as in GemmOptions.
  bool allow_emulation = true;
  bool on_one_stream = false;  ///< Else the plan has a stream of its own for each factor.
  bool replayed = false;       ///< Its launches become a CUDA graph.
};

/// One-sided block Jacobi, in one launch.
template <class T>
Plan plan_jacobi_svd(const Svd<T>& svd);

/// The same, but it does nothing if the first int of its workspace is 0.
template <class T>
Plan plan_jacobi_fallback(const Svd<T>& svd);

/// Whether a member fits in shared memory.
template <class T>
bool fits_teams(const Batch<Svd<T>>& batch);

/// One-sided Jacobi on all members in one launch.
template <class T>
Plan plan_jacobi_in_teams(const Batch<Svd<T>>& batch);

/// Householder reduction and bisection, with Jacobi behind it for values that lie too close together.
template <class T>
Plan plan_bidiagonal_svd(const Svd<T>& svd, const SvdOptions& options = {});

/// Whether no factor has more vectors than there are values.
template <class T>
bool is_thin(const Svd<T>& svd) {
  return std::max(svd.u.cols, svd.vh.rows) <= svd.shorter();
}

/// Thin factors in 32 bits, through the Gram matrix. Unless the status is 0, the outputs hold rubbish and the
/// matrix needs another route.
template <class T>
Plan plan_gram_attempt(const Svd<T>& svd);

/// Whether that attempt, and the wait for its status, are worth making.
template <class T>
bool prefers_gram(const Svd<T>& svd);

/// That attempt as a graph, and then the bidiagonal route if it is needed.
template <class T>
Plan plan_tall_svd(const Svd<T>& svd, const SvdOptions& options = {});

/// The fastest of Podium's kernels that need no wait, for the type, the shape and the card.
template <class T>
Plan plan_best_svd(const Svd<T>& svd, const SvdOptions& options = {});

template <class T>
Plan plan_batched_svd(const Batch<Svd<T>>& batch, SvdOptions options = {});

}  // namespace podium
