// The sweeps with OpenBLAS, for the variant `openblas`, the generator and the verifier.
#pragma once

#include <functional>
#include <vector>

#include "reference/blocksquare/arguments.hpp"

namespace podium {

/// Sees each block, by its number, before and after it was squared. It may change the result, and it ends the
/// sweeps by returning false.
using Watcher = std::function<bool(Index, MatrixView<const double>, MatrixView<double>)>;

/// Tells whether it got to the end.
bool sweep_with_blas(const BlockSquare& task, const Watcher& watcher = {});

/// The band of the task's matrix, as Blocks::band lays it out.
std::vector<double> copy_band(const BlockSquare& task);

/// NaN if there is one.
double largest_magnitude(MatrixView<const double> matrix);

}  // namespace podium
