// The arguments of blocksquare: overlapping blocks on a matrix's diagonal, each replaced in turn by a tenth
// of its square.
#pragma once

#include <algorithm>

#include "harness/core/variant.hpp"

namespace podium {

inline constexpr double blocksquare_scale = 0.1;

/// Where the blocks lie. Together they are the band.
struct Blocks {
  Index n = 0;
  Index m = 0;
  Index overlap = 0;

  /// From one block to the next. A trial that shrinks a shape may leave it an overlap of m.
  [[nodiscard]] Index step() const { return std::max<Index>(m - overlap, 1); }
  [[nodiscard]] Index count() const { return n < m ? 0 : (n - m) / step() + 1; }
  /// The rows, and the columns, that the band reaches.
  [[nodiscard]] Index extent() const { return n < m ? 0 : (count() - 1) * step() + m; }

  // The blocks that a row of the band crosses, and the columns that they cover.
  [[nodiscard]] Index first_at(Index row) const { return row < m ? 0 : (row - m) / step() + 1; }
  [[nodiscard]] Index last_at(Index row) const { return std::min(row / step(), count() - 1); }
  [[nodiscard]] Index begin_at(Index row) const { return first_at(row) * step(); }
  [[nodiscard]] Index end_at(Index row) const { return last_at(row) * step() + m; }

  template <class T>
  [[nodiscard]] MatrixView<T> block(MatrixView<T> matrix, Index number) const {
    return matrix.block(number * step(), number * step(), m, m);
  }

  /// A matrix with this leading dimension holds the band alone: its rows overlap in memory, but no two
  /// elements of the band do.
  [[nodiscard]] Index band_ld() const {
    return round_up(std::min(m + (m - 1) / step() * step(), extent()), 16);
  }
  [[nodiscard]] Index band_elements() const { return extent() * (band_ld() + 1); }
  [[nodiscard]] MatrixView<double> band(double* storage) const {
    return {storage, extent(), extent(), band_ld()};
  }
};

struct BlockSquare {
  MatrixView<double> a;  ///< In pageable host memory, for GPU variants too.
  Blocks blocks;
  Index sweeps = 0;
};

inline Blocks blocks_of(const Shape& shape) { return {shape.at(0), shape.at(1), shape.at(2)}; }

inline BlockSquare blocksquare_of(const Task& task, const Operands& operands) {
  return {operands.view<double>(0), blocks_of(task.shape), task.shape.at(3)};
}

/// The planners of a variant, from a function that takes a BlockSquare.
template <class Function>
std::map<DType, Planner> blocksquare_planners(const Function& function) {
  return {{DType::f64, [function](const Call& call) -> Plan {
             return function(blocksquare_of(call.task, call.operands));
           }}};
}

inline void copy_matrix(MatrixView<double> to, MatrixView<const double> from) {
  for (Index i = 0; i < to.rows; ++i) std::copy_n(&from(i, 0), to.cols, &to(i, 0));
}

}  // namespace podium
