// Chooses the kernel for a batch of products, by the clocks that each is expected to take.
#include "kernels/gemm/batch/in_teams.hpp"
#include "kernels/gemm/mma.hpp"
#include "kernels/gemm/native.hpp"
#include "kernels/gemm/split_f16.hpp"

namespace podium {

template <class T>
Plan plan_batched_gemm(const Batch<Gemm<T>>& batch, const GemmOptions& options, const RatedCard& card) {
  const Gemm<T>& gemm = batch.first;
  if (batch.count == 1 || gemm.m() == 0 || gemm.n() == 0) return plan_best_gemm(gemm, options, card);

  // A member is worth launches of its own if the whole batch would spend longer on it than those take.
  constexpr double launch_clocks = 4000;
  CostedPlan best = plan_in_teams(batch, card);
  if constexpr (is_narrow<T>) {
    best.keep_if_faster(plan_mma_batch(batch, card));
  } else if (prefers_dmma<T>(card)) {
    best.keep_if_faster(plan_dmma_batch(batch, card));
  }
  if constexpr (std::is_same_v<T, float>) {
    if (options.allow_emulation) best.keep_if_faster(plan_split_batch(batch, card));
  }
  if (best.clocks / static_cast<double>(batch.count) < 8 * launch_clocks) return std::move(best.plan);
  return plan_side_by_side(batch,
                           [&](const Gemm<T>& member) { return plan_best_gemm(member, options, card); });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T) \
  template Plan plan_batched_gemm(const Batch<Gemm<T>>&, const GemmOptions&, const RatedCard&);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
