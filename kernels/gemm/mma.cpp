// Tensor cores through mma.sync, which every card from Turing on has. cp.async fills a ring of shared-memory
// stages, from which each warp reads its fragments by ldmatrix. The limit is the instruction's rate; on
// Hopper, where that is highest, it is also the bandwidth of shared memory.
#include "kernels/gemm/mma.hpp"

#include "harness/base/error.hpp"
#include "harness/core/registry.hpp"
#include "kernels/gemm/batch/in_teams.hpp"
#include "kernels/gemm/mma/kernel.hpp"
#include "kernels/gemm/repack.hpp"

namespace podium {
namespace {

/// tf32 has half of f16's numbers in a step, and half of its rate.
template <class T>
MmaWork work_of(const Batch<Gemm<T>>& batch, const RatedCard& card, double workspace_limit_bytes) {
  return {.m = batch.first.m(),
          .n = batch.first.n(),
          .steps = ceil_div(batch.first.k(), row_bytes / sizeof(T)),
          .element_clocks = row_bytes / 2.0 / card.f16,
          .workspace_limit_bytes = workspace_limit_bytes,
          .members = batch.count};
}

}  // namespace

template <class T>
Plan plan_mma(const Gemm<T>& gemm, const RatedCard& card, const std::optional<MmaTiling>& forced) {
  if (card.arch < 80 && !std::is_same_v<T, Half>)
    throw Unsupported("tensor cores take this type from compute capability 8.0 on");
  Workspace needed;
  const Repacked<T> sized(gemm, needed);
  const double spare_bytes = 2 * operand_bytes(gemm) - static_cast<double>(needed.used_bytes());
  if (gemm.k() == 0 || spare_bytes <= 0) return plan_wmma(gemm);

  const MmaTiling tiling = forced.value_or(choose_mma_tiling(work_of<T>({gemm}, card, spare_bytes), card));
  PartialSums<float>(gemm.m(), gemm.n(), tiling.parts, needed);
  const auto run = [=](Workspace workspace, StreamHandle stream) {
    const Repacked<T> prepared(gemm, workspace);
    const PartialSums<float> partial(gemm.m(), gemm.n(), tiling.parts, workspace);
    repack(prepared.a, prepared.b, stream);
    run_mma<T>({prepared.gemm}, tiling.tile, partial, stream, prepared.repacks);
    add_partial_sums(gemm, partial, stream);
  };
  const MmaTile& tile = mma_tiles.at(tiling.tile);
  return {needed.used_bytes(),
          run,
          {"mma " + tiling_name(tile.m, tile.n, tiling.parts) + (sized.repacks ? ", repacked" : ""),
           tensor_ceiling<T>}};
}

template <class T>
std::optional<CostedPlan> plan_mma_batch(const Batch<Gemm<T>>& batch, const RatedCard& card) {
  if (batch.first.k() == 0 || !factors_are_aligned(batch) || (card.arch < 80 && !std::is_same_v<T, Half>))
    return std::nullopt;
  const MmaTiling tiling = choose_mma_tiling(work_of(batch, card, 0), card);
  const MmaTile& tile = mma_tiles.at(tiling.tile);
  const auto run = [=](Workspace /*workspace*/, StreamHandle stream) {
    run_mma(batch, tiling.tile, {}, stream, false);
  };
  return CostedPlan{{0, run, {"mma " + tiling_name(tile.m, tile.n), tensor_ceiling<T>}}, tiling.clocks};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T)                                                                 \
  template std::optional<CostedPlan> plan_mma_batch(const Batch<Gemm<T>>&, const RatedCard&); \
  template Plan plan_mma(const Gemm<T>&, const RatedCard&, const std::optional<MmaTiling>&);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

namespace {

const Register<Variant> registration({
    .problem = "gemm",
    .name = "mma",
    .summary = "the tensor cores of any card, fed by asynchronous copies",
    .rung = 16,
    .planners = gemm_planners(NarrowTypes{}, [](const auto& gemm) { return plan_mma(gemm); }),
    .batches = batches_for(NarrowTypes{},
                           []<class T>(const Call& call) {
                             return or_in_teams(plan_mma_batch(gemm_batch_of<T>(call)),
                                                gemm_batch_of<T>(call));
                           }),
});

}  // namespace
}  // namespace podium
