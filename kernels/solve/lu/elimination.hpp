// Blocked Gaussian elimination with partial pivoting: LAPACK's algorithm, with no wait on the host.
#pragma once

#include "kernels/solve/lu/pieces.hpp"

namespace podium {

struct EliminationOptions {
  bool allow_emulation = true;  ///< In the GEMM updates.
  /// Factorise each block of columns on a stream of high priority while the previous block's update goes on.
  bool look_ahead = false;
};

/// Replaces lu.a by its factors, and fills in the pivots and the status.
template <class T>
Plan plan_lu(const Lu<T>& lu, const EliminationOptions& options = {});

/// Factorises and solves. A keeps the factors.
template <class T>
Plan plan_elimination(const Solve<T>& system, const EliminationOptions& options = {});

}  // namespace podium
