// The fastest own solver. A small system is solved in one launch. Any other gets blocked elimination,
// replayed as a CUDA graph so that the host launches once, with look-ahead on Hopper.
#include "harness/core/registry.hpp"
#include "harness/device/card.hpp"
#include "harness/device/graph.hpp"
#include "kernels/gemm/gemm.hpp"
#include "kernels/solve/lu/elimination.hpp"

namespace podium {
namespace {

template <class T>
Plan plan(const Solve<T>& system) {
  if (fits_one_block(system)) {
    return {
        .run = [system](Workspace /*workspace*/, StreamHandle stream) { solve_in_one_block(system, stream); },
        .route = {"one block", core_ceiling<T>}};
  }
  return replayed(plan_elimination(system, {.look_ahead = card().arch == 90}));
}

const Register<Variant> registration({
    .problem = "solve",
    .name = "best",
    .summary = "the fastest own solver for the size and the card",
    .rung = 60,
    .emulated = true,
    .planners = for_types(BlasTypes{},
                          []<class T>(const Call& call) { return plan(solve_of<T>(call.operands)); }),
});

}  // namespace
}  // namespace podium
