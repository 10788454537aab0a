// The fastest own solver: blocked elimination, replayed as a CUDA graph so that the host launches once.
#include "harness/core/registry.hpp"
#include "harness/device/graph.hpp"
#include "kernels/solve/lu/elimination.hpp"

namespace podium {
namespace {

const Register<Variant> registration({
    .problem = "solve",
    .name = "best",
    .summary = "the fastest own solver for the size and the card",
    .rung = 60,
    .planners = for_types(BlasTypes{},
                          []<class T>(const Call& call) {
                            return replayed(plan_elimination(solve_of<T>(call.operands)));
                          }),
});

}  // namespace
}  // namespace podium
