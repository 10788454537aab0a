// Hopper's tensor cores at full rate. The tensor copy engine fills a ring of shared-memory stages, and two
// warpgroups multiply straight from them. A block stays on its multiprocessor from tile to tile, and pairs of
// blocks share their loads of one factor. The limit is the card's power.
//
// This file prepares the product: the copy engine needs aligned rows, and whatever lacks them is repacked
// first.
#include "kernels/gemm/wgmma.hpp"

#include "harness/core/registry.hpp"
#include "kernels/gemm/wgmma/kernel.hpp"
#include "kernels/gemm/wgmma/repack.hpp"

namespace podium {
namespace {

constexpr double repack_launch_clocks = 4000;
constexpr double repacked_bytes_per_clock = 700;

/// A single line whose elements are neighbours runs along k, whatever its transpose says, and any pitch suits
/// it.
template <class T>
Factor<T> simplified(Factor<T> factor) {
  if (factor.lines != 1 || factor.k_stride() != 1) return factor;
  return {factor.data, 1, factor.depth, round_up(factor.depth, 16), true};
}

template <class T>
bool straddles(const Factor<T>& factor) {
  return factor.ld * sizeof(T) > row_bytes && factor.ld * sizeof(T) % row_bytes != 0;
}

/// The product as the kernel will read it.
template <class T>
struct Prepared {
  Prepared(const Gemm<T>& original, Workspace& workspace) : gemm(original) {
    gemm.a = simplified(gemm.a);
    gemm.b = simplified(gemm.b);
    bool copies_a = !rows_are_aligned(gemm.a.data, gemm.a.ld);
    bool copies_b = !rows_are_aligned(gemm.b.data, gemm.b.ld);
    if (std::is_same_v<T, Tf32> && !gemm.a.k_contiguous && !gemm.b.k_contiguous && !copies_a && !copies_b) {
      (gemm.m() < gemm.n() ? copies_a : copies_b) = true;
    }
    if (copies_a) a = move_to(gemm.a, workspace);
    if (copies_b) b = move_to(gemm.b, workspace);
    repacks = copies_a || copies_b;
  }

  /// A copy of a tf32 factor might as well run along k.
  static Repacking<T> move_to(Factor<T>& factor, Workspace& workspace) {
    const Factor<T> from = factor;
    factor.k_contiguous |= std::is_same_v<T, Tf32>;
    const Index row_size = factor.stored().cols * sizeof(T);
    factor.ld = round_up(row_size, row_size >= 4 * row_bytes ? row_bytes : 16) / sizeof(T);
    factor.data = workspace.take<T>(factor.stored().rows * factor.ld);
    return {from, factor};
  }

  Gemm<T> gemm;
  Repacking<T> a;
  Repacking<T> b;
  bool repacks;
};

}  // namespace

template <class T>
std::optional<CostedPlan> plan_wgmma(const Gemm<T>& gemm, const std::optional<WgmmaTiling>& forced) {
  require_hopper();
  Workspace needed;
  const Prepared<T> sized(gemm, needed);
  const double spare_bytes = 2 * operand_bytes(gemm) - static_cast<double>(needed.used_bytes());
  if (gemm.k() == 0 || spare_bytes <= 0) return std::nullopt;

  const bool exchanged = exchanges_factors(sized.gemm);
  const WgmmaTiling tiling = forced.value_or(
      choose_wgmma_tiling({.x_lines = exchanged ? gemm.n() : gemm.m(),
                           .y_lines = exchanged ? gemm.m() : gemm.n(),
                           .steps = ceil_div(gemm.k(), row_bytes / sizeof(T)),
                           .result_bytes = sizeof(T),
                           .straddles_cache_lines = straddles(sized.gemm.a) || straddles(sized.gemm.b),
                           .workspace_limit_bytes = spare_bytes},
                          card()));
  const double repacking = sized.repacks ? repack_launch_clocks + static_cast<double>(needed.used_bytes()) /
                                                                      repacked_bytes_per_clock
                                         : 0;
  PartialSums<float>(gemm.m(), gemm.n(), tiling.parts, needed);
  const auto run = [=](Workspace workspace, StreamHandle stream) {
    const Prepared<T> prepared(gemm, workspace);
    const PartialSums<float> partial(gemm.m(), gemm.n(), tiling.parts, workspace);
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
    .rung = 16,
    .min_arch = 90,
    .planners = gemm_planners(NarrowTypes{}, [](const auto& gemm) { return plan(gemm); }),
});

}  // namespace
}  // namespace podium
