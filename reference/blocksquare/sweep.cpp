#include "reference/blocksquare/sweep.hpp"

#include <cmath>

#include "harness/base/parallel.hpp"
#include "reference/openblas.hpp"

namespace podium {

bool sweep_with_blas(const BlockSquare& task, const Watcher& watcher) {
  const Index m = task.blocks.m;
  std::vector<double> storage(m * m);
  const MatrixView<double> old{storage.data(), m, m, m};
  for (Index sweep = 0; sweep < task.sweeps; ++sweep) {
    for (Index number = 0; number < task.blocks.count(); ++number) {
      const MatrixView<double> block = task.blocks.block(task.a, number);
      copy_matrix(old, block);
      blas_gemm(make_gemm<double>(old, Op::none, old, Op::none, block, blocksquare_scale));
      if (watcher && !watcher(number, old, block)) return false;
    }
  }
  return true;
}

std::vector<double> copy_band(const BlockSquare& task) {
  const Blocks& blocks = task.blocks;
  std::vector<double> storage(blocks.band_elements());
  const MatrixView<double> band = blocks.band(storage.data());
  parallel_for(blocks.extent(), blocks.m, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const Index first = blocks.begin_at(i);
      std::copy_n(&task.a(i, first), blocks.end_at(i) - first, &band(i, first));
    }
  });
  return storage;
}

double largest_magnitude(MatrixView<const double> matrix) {
  double largest = 0;
  for (Index i = 0; i < matrix.rows; ++i) {
    for (Index j = 0; j < matrix.cols; ++j) {
      if (std::isnan(matrix(i, j))) return NAN;
      largest = std::max(largest, std::abs(matrix(i, j)));
    }
  }
  return largest;
}

}  // namespace podium
