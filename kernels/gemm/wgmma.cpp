// Hopper's tensor cores at full rate. The tensor copy engine fills a ring of shared-memory stages, and two
// warpgroups multiply straight from them. A block stays on its multiprocessor from tile to tile, and pairs of
// blocks share their loads of one factor. The limit is the card's power.
//
// This file prepares the product: the copy engine needs aligned rows, and whatever lacks them is repacked
// first.
#include "kernels/gemm/wgmma.hpp"

#include "harness/core/registry.hpp"
#include "kernels/gemm/repack.hpp"
#include "kernels/gemm/wgmma/kernel.hpp"

namespace podium {
namespace {

constexpr double repack_launch_clocks = 4000;
constexpr double repacked_bytes_per_clock = 700;

template <class T>
bool straddles(const Factor<T>& factor) {
  return factor.ld * sizeof(T) > row_bytes && factor.ld * sizeof(T) % row_bytes != 0;
}

}  // namespace

template <class T>
std::optional<CostedPlan> plan_wgmma(const Gemm<T>& gemm, const std::optional<WgmmaTiling>& forced) {
  require_hopper();
  constexpr bool one_along_k = std::is_same_v<T, Tf32>;
  Workspace needed;
  const Repacked<T> sized(gemm, needed, one_along_k);
  const double spare_bytes = 2 * operand_bytes(gemm) - static_cast<double>(needed.used_bytes());
  if (gemm.k() == 0 || spare_bytes <= 0) return std::nullopt;

  const bool exchanged = exchanges_factors(sized.gemm);
  const WgmmaTiling tiling = forced.value_or(
      choose_wgmma_tiling({.x_lines = exchanged ? gemm.n() : gemm.m(),
                           .y_lines = exchanged ? gemm.m() : gemm.n(),
                           .steps = ceil_div(gemm.k(), row_bytes / sizeof(T)),
                           .result_bytes = sizeof(T),
                           .straddles_cache_lines = straddles(sized.gemm.a) || straddles(sized.gemm.b),
                           .workspace_limit_bytes = spare_bytes,
                           .x_k_contiguous = (exchanged ? sized.gemm.b : sized.gemm.a).k_contiguous,
                           .y_k_contiguous = (exchanged ? sized.gemm.a : sized.gemm.b).k_contiguous},
                          rated_card()));
  const double repacking = sized.repacks ? repack_launch_clocks + static_cast<double>(needed.used_bytes()) /
                                                                      repacked_bytes_per_clock
                                         : 0;
  PartialSums<float>(gemm.m(), gemm.n(), tiling.stored_parts(), needed);
  const auto run = [=](Workspace workspace, StreamHandle stream) {
    const Repacked<T> prepared(gemm, workspace, one_along_k);
    const PartialSums<float> partial(gemm.m(), gemm.n(), tiling.stored_parts(), workspace);
    repack(prepared.a, prepared.b, stream);
    run_wgmma(prepared.gemm, tiling, partial, stream, prepared.repacks);
    add_partial_sums(gemm, partial, stream);
  };
  return CostedPlan{{needed.used_bytes(),
                     run,
                     {"wgmma " + tiling.name() + (sized.repacks ? ", repacked" : ""), tensor_ceiling<T>}},
                    tiling.clocks + repacking};
}

#define PODIUM_INSTANTIATE(T) \
  template std::optional<CostedPlan> plan_wgmma(const Gemm<T>&, const std::optional<WgmmaTiling>&);
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

namespace {

template <class T>
Plan plan(const Gemm<T>& gemm) {
  std::optional<CostedPlan> made = plan_wgmma(gemm);
  return made ? std::move(made->plan) : plan_wmma(gemm);
}

const Register<Variant> registration({
    .problem = "gemm",
    .name = "wgmma",
    .summary = "Hopper's tensor cores, fed by its tensor copy engine",
    .rung = 17,
    .min_arch = 90,
    .planners = gemm_planners(NarrowTypes{}, [](const auto& gemm) { return plan(gemm); }),
});

}  // namespace
}  // namespace podium
