// Elimination by blocks. A narrow panel is factorised in one launch, and the rest of the matrix learns of
// many columns at once through a GEMM, which is arithmetic-bound where a rank-one update is memory-bound.
// What remains is the latency of the panels, and the host's time to launch three kernels for each.
#include "harness/core/registry.hpp"
#include "kernels/solve/lu/elimination.hpp"

namespace podium {
namespace {

const Register<Variant> registration({
    .problem = "solve",
    .name = "blocked",
    .summary = "panels in registers, and GEMM updates",
    .rung = 11,
    .planners = for_types(BlasTypes{},
                          []<class T>(const Call& call) {
                            return plan_elimination(solve_of<T>(call.operands), {.allow_emulation = false});
                          }),
});

}  // namespace
}  // namespace podium
