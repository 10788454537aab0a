// The band goes through pinned staging while Podium's own GEMM squares it. Allocation and the host's copies
// are the limit.
#include "harness/core/registry.hpp"
#include "kernels/blocksquare/pipeline.hpp"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

Plan plan(const BlockSquare& task) {
  return plan_pipelined_blocksquare(
      task, [](const Gemm<double>& gemm) { return plan_best_gemm(gemm, {.allow_emulation = false}); });
}

const Register<Variant> registration({
    .problem = "blocksquare",
    .name = "best",
    .summary = "own GEMM; only the band moves, through pinned staging overlapped with compute",
    .rung = 60,
    .planners = blocksquare_planners(plan),
});

}  // namespace
}  // namespace podium
