// The contest's starting point: three loops on one core.
#include "harness/core/registry.hpp"
#include "reference/blocksquare/arguments.hpp"

namespace podium {
namespace {

void square(MatrixView<double> block, MatrixView<double> old) {
  copy_matrix(old, block);
  const Index m = block.rows;
  for (Index i = 0; i < m; ++i) {
    double* const row = &block(i, 0);
    std::fill_n(row, m, 0.0);
    for (Index p = 0; p < m; ++p) {
      const double factor = old(i, p);
      const double* const other = &old(p, 0);
      for (Index j = 0; j < m; ++j) row[j] += factor * other[j];
    }
    for (Index j = 0; j < m; ++j) row[j] /= 10;
  }
}

Plan plan(const BlockSquare& task) {
  return {.run = [task](Workspace /*workspace*/, StreamHandle /*stream*/) {
    const Index m = task.blocks.m;
    std::vector<double> old(m * m);
    for (Index sweep = 0; sweep < task.sweeps; ++sweep) {
      for (Index b = 0; b < task.blocks.count(); ++b)
        square(task.blocks.block(task.a, b), {old.data(), m, m, m});
    }
  }};
}

const Register<Variant> registration({
    .problem = "blocksquare",
    .name = "sequential",
    .summary = "three loops on one core",
    .rung = 0,
    .kind = Kind::cpu,
    .planners = blocksquare_planners(plan),
});

}  // namespace
}  // namespace podium
