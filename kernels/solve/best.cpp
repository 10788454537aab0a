// The fastest own solver. A small system is solved in one launch. Any other gets blocked elimination,
// replayed as a CUDA graph so that the host launches once, with look-ahead on Hopper; the largest 64-bit ones
// get `refined`. In a batch, a member gets the least that holds it: part of a warp, or a block.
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
  if constexpr (std::is_same_v<Real<T>, double>) {
    constexpr Index least_refined_order = 24576;
    constexpr Index most_refined_sides = 4;
    if (system.n() >= least_refined_order && system.b.cols <= most_refined_sides) return plan_refined(system);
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
    .batches = batches_for(BlasTypes{},
                           []<class T>(const Call& call) {
                             return plan_batched_solve(batch_of(call, solve_of<T>));
                           }),
});

}  // namespace

template <class T>
Plan plan_batched_solve(const Batch<Solve<T>>& batch, bool allow_emulation) {
  const Index n = batch.first.n();
  // Few members with very many right-hand sides would leave most of the card idle.
  const bool has_few_sides = batch.first.b.cols <= 64 * batch.count;
  if (has_few_sides && n <= largest_order_in_lanes) {
    return {.run = [batch](Workspace /*workspace*/, StreamHandle stream) { solve_in_lanes(batch, stream); },
            .route = {"a group of lanes a member", core_ceiling<T>}};
  }
  // One block takes about as long as (n/300)² members take with the whole card.
  if (has_few_sides && fits_blocks(batch.first) && batch.count * 300 * 300 >= n * n) {
    return {.run = [batch](Workspace /*workspace*/, StreamHandle stream) { solve_in_blocks(batch, stream); },
            .route = {"a block a member", core_ceiling<T>}};
  }
  return plan_side_by_side(batch, [&](const Solve<T>& system) {
    return plan_elimination(system, {.allow_emulation = allow_emulation, .launched_singly = true});
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T) template Plan plan_batched_solve(const Batch<Solve<T>>&, bool);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
