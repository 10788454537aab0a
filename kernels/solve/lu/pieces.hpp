// The kernels that blocked elimination needs beside GEMM. Each enqueues its work and does not wait.
#pragma once

#include <cstdint>

#include "kernels/common/batch.hpp"

namespace podium {

/// P·A = L·U, stored as LAPACK does but by rows: L below the diagonal, with ones on it implied, and U from it
/// up.
template <class T>
struct Lu {
  MatrixView<T> a;
  std::int32_t* pivots = nullptr;  ///< Step j exchanged rows j and pivots[j], counted from 0.
  std::int32_t* info = nullptr;    ///< As Solve::info.
};

/// The most columns that `factor_panel` takes at this height. Throws Unsupported if the card cannot hold a
/// panel. `has_card` says that no other stream's work runs beside it.
template <class T>
int panel_width(Index rows, bool has_card);

/// Scratch memory for `factor_panel`.
std::size_t panel_scratch_bytes(Index rows);

/// Factorises columns [first, first + width) from row `first` down, exchanging rows within those columns
/// alone. All panels of a matrix share their scratch memory, from the first on.
template <class T>
void factor_panel(const Lu<T>& lu, Index first, int width, bool has_card, std::byte* scratch,
                  StreamHandle stream);

inline constexpr int widest_strip_step = 256;

/// What to do to some columns on account of steps [first, first + width) of the elimination.
template <class T>
struct StripWork {
  Index first = 0;
  int width = 0;  ///< At most widest_strip_step.
  bool exchanges = true;
  bool after_join = false;   ///< It waits for another stream too, and so must not start early.
  bool upper = false;        ///< Solve with U's diagonal block, not with L's.
  MatrixView<T> only_moved;  ///< Columns, with all n rows, that get the row exchanges alone.
  MatrixView<T> solved;      ///< Columns that then get the triangular solve too.
};

template <class T>
void process_strips(const Lu<T>& lu, const StripWork<T>& work, StreamHandle stream);

/// Memory for `substitute`.
template <class T>
struct SubstitutionBuffers {
  SubstitutionBuffers(MatrixView<T> b, Workspace& workspace)
      : y{workspace.take<T>(b.rows * b.cols), b.rows, b.cols, b.cols},
        counters(workspace.take<int>(counter_count())) {}

  /// For each of the two sweeps: a ticket, and the progress of each right-hand side.
  [[nodiscard]] Index counter_count() const { return 2 * (1 + y.cols); }

  MatrixView<T> y;
  int* counters;
};

/// Replaces a few right-hand sides by the solutions, with one kernel for each triangle. The counters must be
/// zero.
template <class T>
void substitute(const Lu<T>& lu, MatrixView<T> b, const SubstitutionBuffers<T>& buffers, StreamHandle stream);

template <class T>
bool fits_one_block(const Solve<T>& system);

/// Factorises and solves in one launch, leaving A as it was.
template <class T>
void solve_in_one_block(const Solve<T>& system, StreamHandle stream);

inline constexpr Index largest_order_in_lanes = 32;

/// Leaves A as it was.
template <class T>
void solve_in_lanes(const Batch<Solve<T>>& batch, StreamHandle stream);

template <class T>
bool fits_blocks(const Solve<T>& system);

/// For orders beyond `largest_order_in_lanes`. Leaves rubbish in A.
template <class T>
void solve_in_blocks(const Batch<Solve<T>>& batch, StreamHandle stream);

}  // namespace podium
