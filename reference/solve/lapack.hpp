// Solves a row-major system with OpenBLAS's column-major LAPACK.
#pragma once

#include "reference/openblas.hpp"
#include "reference/solve/arguments.hpp"
#include "reference/transpose.hpp"

namespace podium {

template <class T>
struct LapackBuffers {
  LapackBuffers(const Solve<T>& system, Workspace& workspace)
      : pivots(workspace.take<std::int32_t>(system.n())),
        columns{workspace.take<T>(system.b.cols * system.n()), system.b.cols, system.n(), system.n()} {}

  std::int32_t* pivots;
  MatrixView<T> columns;  ///< B transposed.
};

/// LAPACK reads a row-major A as its transpose. Either A is transposed first, or the transpose is factorised
/// and the factors are applied transposed; that saves a pass, but `info` then counts rows.
template <class T>
void lapack_solve(const Solve<T>& system, const LapackBuffers<T>& buffers, bool transpose_first) {
  if (transpose_first) transpose_in_place(system.a);
  *system.info = lapack_getrf(system.a.data, system.n(), system.a.ld, buffers.pivots);
  if (*system.info != 0) return;
  transpose<T>(system.b, buffers.columns);
  lapack_getrs(!transpose_first, system.a.data, system.n(), system.a.ld, buffers.pivots, buffers.columns.data,
               system.b.cols);
  transpose<T>(buffers.columns, system.b);
}

}  // namespace podium
