// f32 from three f16 products. A scaled f32 is the sum of a high and a low f16, so a·b is hi·hi + hi·lo +
// lo·hi to within f32's rounding, and the f16 tensor cores are fifteen times as fast as the CUDA cores. f16
// has few exponents, so a guard checks the input on the device; `dmma` is enqueued too, and whichever is not
// wanted returns at once. The limits are the card's power and, for smaller sizes, the pass that packs the
// inputs.
#include <algorithm>

#include "harness/core/registry.hpp"
#include "harness/device/check.hpp"
#include "kernels/gemm/dmma/tiling.hpp"
#include "kernels/gemm/split_f16/pieces.hpp"
#include "kernels/gemm/wgmma.hpp"

namespace podium {
namespace {

/// In a shorter sum, the splitting's own error is more than f32's whole error.
constexpr Index least_depth = 64;
constexpr Index greatest_depth = Index{1} << 28;  // A line's score must fit 32 bits.

/// What the packing and the three extra launches cost, in clocks.
template <class T>
double packing_clocks(const Gemm<T>& gemm, std::size_t packed_bytes) {
  constexpr double launches = 19000;
  constexpr double bytes_per_clock = 1200;
  const double line_bytes = static_cast<double>(gemm.k()) * sizeof(T);
  const double streaming =
      (static_cast<double>(gemm.m() + gemm.n()) * line_bytes + static_cast<double>(packed_bytes)) /
      bytes_per_clock;
  const double slowest_block = line_bytes * (gemm.a.k_contiguous && gemm.b.k_contiguous ? 0.15 : 2.4);
  return launches + std::max(streaming, slowest_block);
}

template <class T>
std::optional<CostedPlan> plan_split(const Gemm<T>& gemm, const GemmOptions& options,
                                     const std::optional<WgmmaTiling>& forced, bool normwise) {
  require_hopper();
  Workspace needed;
  needed.take<Guard>(1);
  const SplitBuffers<T> sized(gemm, needed);
  const double spare_bytes = 2 * operand_bytes(gemm) - static_cast<double>(needed.used_bytes());
  if (sized.depth < least_depth || sized.depth > greatest_depth || spare_bytes <= 0) return std::nullopt;

  const double packing = packing_clocks(gemm, needed.used_bytes());
  const WgmmaTiling tiling =
      forced.value_or(choose_wgmma_tiling({.x_lines = sized.a.lines,
                                           .y_lines = sized.b.lines,
                                           .steps = ceil_div(sized.depth, numbers_per_row),
                                           .result_bytes = sizeof(float),
                                           .split_f16 = true,
                                           .workspace_limit_bytes = spare_bytes / SplitBuffers<T>::parts},
                                          card()));
  PartialSums<T>(gemm.m(), gemm.n(), tiling.parts, needed);
  const DmmaTiling fallback = choose_dmma_tiling(gemm, card(), 0);

  Plan plan{.workspace_bytes = needed.used_bytes(), .route = {"split_f16 " + tiling.name(), "f16_tensor", 3}};
  plan.run = [=](Workspace workspace, StreamHandle stream) {
    auto* const guard = workspace.take<Guard>(1);
    const SplitBuffers<T> buffers(gemm, workspace);
    const PartialSums<T> partial(gemm.m(), gemm.n(), tiling.parts, workspace);
    check(cudaMemsetAsync(guard, 0, sizeof(Guard), stream));
    if (normwise) check(cudaMemsetAsync(&guard->normwise, 1, sizeof guard->normwise, stream));
    pack_split(gemm, buffers, guard, stream);
    multiply_split(gemm, buffers, tiling, partial, guard, options.spared_multiprocessors, stream);
    add_partial_sums(gemm, partial, stream, &guard->accepted);
    run_dmma(gemm, fallback, {}, stream, {.follows_kernel = true}, &guard->rejected);
  };
  plan.route_taken = [accepted = plan.route](Workspace workspace) {
    Guard guard{};
    check(cudaMemcpy(&guard, workspace.take<Guard>(1), sizeof guard, cudaMemcpyDeviceToHost));
    return guard.accepted != 0 ? accepted
                               : Route{"dmma, as the guard of split_f16 rejected the input", "f64_tensor"};
  };
  return CostedPlan{std::move(plan), packing + tiling.clocks};
}

}  // namespace

template <class T>
std::optional<CostedPlan> plan_split_f16(const Gemm<T>& gemm, const GemmOptions& options,
                                         const std::optional<WgmmaTiling>& forced) {
  return plan_split(gemm, options, forced, false);
}

template <class T>
Plan plan_normwise_gemm(const Gemm<T>& gemm, const GemmOptions& options) {
  Plan best = plan_best_gemm(gemm, options);
  return best.route.products > 1 ? std::move(plan_split(gemm, options, {}, true)->plan) : best;
}

template Plan plan_normwise_gemm(const Gemm<float>&, const GemmOptions&);
template Plan plan_normwise_gemm(const Gemm<Complex32>&, const GemmOptions&);
template std::optional<CostedPlan> plan_split_f16(const Gemm<float>&, const GemmOptions&,
                                                  const std::optional<WgmmaTiling>&);
template std::optional<CostedPlan> plan_split_f16(const Gemm<Complex32>&, const GemmOptions&,
                                                  const std::optional<WgmmaTiling>&);

namespace {

const Register<Variant> registration({
    .problem = "gemm",
    .name = "split_f16",
    .summary = "f32 from three f16 products, behind a guard",
    .rung = 17,
    .emulated = true,
    .min_arch = 90,
    .planners = gemm_planners(Types<float, Complex32>{},
                              [](const auto& gemm) { return or_dmma(plan_split_f16(gemm), gemm); }),
});

}  // namespace
}  // namespace podium
