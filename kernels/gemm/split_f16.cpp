// f32 from three f16 products. A scaled f32 is the sum of a high and a low f16, so a·b is hi·hi + hi·lo +
// lo·hi to within f32's rounding, and the f16 tensor cores are up to sixteen times as fast as the CUDA cores.
// f16 has few exponents, so a guard checks the input on the device; a native kernel is enqueued too, and
// whichever is not wanted returns at once. The limits are the card's power and, for smaller sizes, the pass
// that packs the inputs.
#include "kernels/gemm/split_f16.hpp"

#include <algorithm>

#include "harness/core/registry.hpp"
#include "harness/device/check.hpp"
#include "kernels/gemm/batch/in_teams.hpp"
#include "kernels/gemm/mma/tiling.hpp"
#include "kernels/gemm/native.hpp"
#include "kernels/gemm/split_f16/pieces.hpp"

namespace podium {
namespace {

/// In a shorter sum, the splitting's own error is more than f32's whole error. Older tensor cores keep fewer
/// bits as they add.
Index least_depth(const Card& card) { return card.arch >= 90 ? 64 : 128; }
constexpr Index greatest_depth = Index{1} << 28;  // A line's score must fit 32 bits.

/// What the packing and the three extra launches cost, in clocks.
template <class T>
double packing_clocks(const Gemm<T>& gemm, std::size_t packed_bytes, const RatedCard& card) {
  constexpr double launches = 19000;
  constexpr double share_of_bandwidth = 0.71;
  const double line_bytes = static_cast<double>(gemm.k()) * sizeof(T);
  const double streaming =
      (static_cast<double>(gemm.m() + gemm.n()) * line_bytes + static_cast<double>(packed_bytes)) /
      (share_of_bandwidth * card.bytes);
  const double slowest_block = line_bytes * (gemm.a.k_contiguous && gemm.b.k_contiguous ? 0.15 : 2.4);
  return launches + std::max(streaming, slowest_block);
}

template <class T>
WgmmaTiling choose_tiling(const SplitBuffers<T>& buffers, const RatedCard& card, double spare_bytes) {
  const Index steps = ceil_div(buffers.depth, numbers_per_row);
  const double limit = spare_bytes / SplitBuffers<T>::parts;
  if (card.arch == 90) {
    return choose_wgmma_tiling({.x_lines = buffers.a.lines,
                                .y_lines = buffers.b.lines,
                                .steps = steps,
                                .result_bytes = sizeof(float),
                                .split_f16 = true,
                                .workspace_limit_bytes = limit},
                               card);
  }
  const MmaTiling cut = cut_for_mma(
      {buffers.a.lines, buffers.b.lines, steps, 3 * numbers_per_row / card.f16, limit}, split_mma_tile, card);
  return {.parts = cut.parts, .clocks = cut.clocks};
}

}  // namespace

template <class T>
std::optional<CostedPlan> plan_split_f16(const Gemm<T>& gemm, const GemmOptions& options,
                                         const RatedCard& card, const std::optional<WgmmaTiling>& forced) {
  const auto carve = [gemm](bool surveys, int parts, Workspace& workspace) {
    const GuardBuffers guarding(gemm.m(), gemm.n(), gemm.k(), surveys, workspace);
    const SplitBuffers<T> buffers(gemm, workspace);
    return std::tuple(guarding, buffers, PartialSums<T>(gemm.m(), gemm.n(), parts, workspace));
  };
  const auto bytes_for = [&](bool surveys, int parts) {
    Workspace needed;
    carve(surveys, parts, needed);
    return needed.used_bytes();
  };
  Workspace none;
  const SplitBuffers<T> sized(gemm, none);
  const double limit = 2 * operand_bytes(gemm);
  const double spare_bytes = limit - static_cast<double>(bytes_for(false, 1));
  if (sized.depth < least_depth(card) || sized.depth > greatest_depth || spare_bytes <= 0)
    return std::nullopt;

  const WgmmaTiling tiling = forced.value_or(choose_tiling(sized, card, spare_bytes));
  const double clocks = packing_clocks(gemm, none.used_bytes(), card) + tiling.clocks;
  // The parts of a complex number are split apart, and a survey would take them as one.
  const bool surveys = !is_complex<T> &&
                       takes_survey(gemm, options, card, clocks, plan_native(gemm, options, card).clocks) &&
                       static_cast<double>(bytes_for(true, tiling.parts)) < limit;
  const GuardRules rules = split_rules(sized.depth, options.normwise);
  const Fallback<T> fallback(gemm, card, 0);

  const bool by_wgmma = card.arch == 90;
  const std::string name =
      by_wgmma ? tiling.name() : tiling_name(split_mma_tile.m, split_mma_tile.n, tiling.parts) + ", by mma";
  Plan plan{.workspace_bytes = bytes_for(surveys, tiling.parts),
            .route = {"split_f16 " + name, "f16_tensor", 3}};
  plan.run = [=](Workspace workspace, StreamHandle stream) {
    const auto [guarding, buffers, partial] = carve(surveys, tiling.parts, workspace);
    Guard* const guard = guarding.guard;
    check(cudaMemsetAsync(guard, 0, sizeof(Guard), stream));
    pack_split(gemm, buffers, guarding, stream);
    survey(gemm, guarding, rules, by_wgmma, stream);
    if (by_wgmma) {
      multiply_split(gemm, buffers, tiling, partial, guard, rules, options.spared_multiprocessors, stream);
    } else {
      multiply_split_by_mma(gemm, buffers, partial, guard, rules, stream);
    }
    add_partial_sums(gemm, partial, stream, &guard->accepted);
    if (options.survey != Survey::without_repair) repair(gemm, guarding, rules, stream);
    fallback.run({}, stream, 0, &guard->rejected);
  };
  plan.route_taken = [accepted = plan.route, fallback](Workspace workspace) {
    const Guard guard = read_guard(workspace);
    return guard.accepted != 0 ? Route{accepted.name + guard.describe(), accepted.ceiling, accepted.products}
                               : fallback.route("split_f16");
  };
  return CostedPlan{std::move(plan), clocks};
}

template <class T>
std::optional<CostedPlan> plan_split_batch(const Batch<Gemm<T>>& batch, const RatedCard& card) {
  if constexpr (!is_complex<T>) {
    constexpr double step_clocks = 3700;
    constexpr double tile_clocks = 2000;
    const Gemm<T>& gemm = batch.first;
    const Index tiles = batch.count * ceil_div(gemm.m(), fused_lines) * ceil_div(gemm.n(), fused_lines);
    const double clocks = static_cast<double>(ceil_div(tiles, card.multiprocessors)) *
                          (static_cast<double>(ceil_div(gemm.k(), fused_depth)) * step_clocks + tile_clocks);
    const auto run = [=](Workspace /*workspace*/, StreamHandle stream) {
      multiply_split_batch(batch, stream);
    };
    if (card.arch == 90 && gemm.k() >= least_depth(card))
      return CostedPlan{{0, run, {"split_f16, split as it is loaded", "f16_tensor", 3}}, clocks};
  }
  return std::nullopt;
}

template std::optional<CostedPlan> plan_split_batch(const Batch<Gemm<float>>&, const RatedCard&);
template std::optional<CostedPlan> plan_split_batch(const Batch<Gemm<Complex32>>&, const RatedCard&);
template std::optional<CostedPlan> plan_split_f16(const Gemm<float>&, const GemmOptions&, const RatedCard&,
                                                  const std::optional<WgmmaTiling>&);
template std::optional<CostedPlan> plan_split_f16(const Gemm<Complex32>&, const GemmOptions&,
                                                  const RatedCard&, const std::optional<WgmmaTiling>&);

namespace {

const Register<Variant> registration({
    .problem = "gemm",
    .name = "split_f16",
    .summary = "f32 from three f16 products, behind a guard",
    .rung = 18,
    .emulated = true,
    .planners = gemm_planners(Types<float, Complex32>{},
                              [](const auto& gemm) {
                                return or_native(plan_split_f16(gemm, {.survey = Survey::always}), gemm);
                              }),
    .batches = batches_for(Types<float, Complex32>{},
                           []<class T>(const Call& call) {
                             return or_in_teams(plan_split_batch(gemm_batch_of<T>(call)),
                                                gemm_batch_of<T>(call));
                           }),
});

}  // namespace
}  // namespace podium
