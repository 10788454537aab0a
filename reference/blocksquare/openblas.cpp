// OpenBLAS's dgemm on all cores, for one block after another.
#include "harness/core/registry.hpp"
#include "reference/blocksquare/sweep.hpp"

namespace podium {
namespace {

Plan plan(const BlockSquare& task) {
  return {.run = [task](Workspace /*workspace*/, StreamHandle /*stream*/) { sweep_with_blas(task); }};
}

const Register<Variant> registration({
    .problem = "blocksquare",
    .name = "openblas",
    .summary = "OpenBLAS's dgemm on all cores",
    .rung = 1,
    .kind = Kind::cpu,
    .planners = blocksquare_planners(plan),
});

}  // namespace
}  // namespace podium
