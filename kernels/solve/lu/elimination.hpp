// Blocked Gaussian elimination with partial pivoting: LAPACK's algorithm, with no wait on the host.
#pragma once

#include "kernels/solve/lu/pieces.hpp"

namespace podium {

struct EliminationOptions {
  bool allow_emulation = true;  ///< In the GEMM updates.
  /// Part of each update moves to a second stream, and runs while the next block of columns is factorised.
  /// The caller's stream should have a high priority, as it has under `replayed`.
  bool look_ahead = false;
  bool launched_singly = false;  ///< The plan will not be a graph.
};

/// For n >= 1. Replaces lu.a by its factors, and fills in the pivots and the status.
template <class T>
Plan plan_lu(const Lu<T>& lu, const EliminationOptions& options = {});

/// Replaces B by X, given the factors and pivots.
template <class T>
Plan plan_substitution(const Lu<T>& lu, MatrixView<T> b, const EliminationOptions& options = {});

/// Factorises and solves. A keeps the factors.
template <class T>
Plan plan_elimination(const Solve<T>& system, const EliminationOptions& options = {});

/// Solves every member, and leaves rubbish in A.
template <class T>
Plan plan_batched_solve(const Batch<Solve<T>>& batch, bool allow_emulation = true);

/// Solves a 64-bit system from 32-bit factors by iterative refinement, or by `plan_elimination` if that does
/// not converge. Its `run` waits for the card.
template <class T>
Plan plan_refined(const Solve<T>& system);

}  // namespace podium
