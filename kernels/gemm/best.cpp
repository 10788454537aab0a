// Chooses among Podium's own kernels by type, shape and card. It calls no vendor GEMM.
#include "harness/core/registry.hpp"
#include "kernels/gemm/mma.hpp"
#include "kernels/gemm/native.hpp"
#include "kernels/gemm/ozaki.hpp"
#include "kernels/gemm/split_f16.hpp"
#include "kernels/gemm/wgmma.hpp"

namespace podium {

namespace {

/// Kernels count lines in 32 bits, and round them up to whole tiles.
constexpr Index largest_extent = INT32_MAX - 1024;

Gemm<float> as_f32(const Gemm<Tf32>& gemm) {
  const auto floats = [](const Factor<Tf32>& x) {
    return Factor<float>{&x.data->value, x.lines, x.depth, x.ld, x.k_contiguous};
  };
  return {floats(gemm.a),
          floats(gemm.b),
          {&gemm.c.data->value, gemm.m(), gemm.n(), gemm.c.ld},
          gemm.alpha,
          gemm.beta};
}

/// One row or column; but wgmma is the better reader of a 16-bit matrix with aligned rows.
template <class T>
bool is_for_vectors(const Gemm<T>& gemm, const Card& card) {
  const Factor<T>& matrix = gemm.m() > gemm.n() ? gemm.a : gemm.b;
  return std::min(gemm.m(), gemm.n()) == 1 &&
         !(sizeof(T) == 2 && card.arch == 90 && rows_are_aligned(matrix.data, matrix.ld));
}

template <class T>
Plan plan_narrow(const Gemm<T>& gemm, const GemmOptions& options, const RatedCard& card) {
  std::optional<CostedPlan> piped = card.arch == 90 ? plan_wgmma(gemm) : std::nullopt;
  const bool aligned = factors_are_aligned<T>({gemm});
  if constexpr (std::is_same_v<T, Tf32>) {
    // A tf32 is a float, which is all that Turing can make of it. And `dmma` reads any layout: on small or
    // thin products that saves more than it loses.
    if (card.arch < 80) return plan_best_gemm(as_f32(gemm), options, card);
    // wgmma must first transpose one of two such factors, which pays only if it then has much to do.
    constexpr Index most_lines_for_mma = 256;
    const bool needs_transposing = !gemm.a.k_contiguous && !gemm.b.k_contiguous;
    if (piped && needs_transposing && aligned && std::max(gemm.m(), gemm.n()) <= most_lines_for_mma)
      piped->plan = plan_mma(gemm, card);
    if (card.arch == 90 && card.fast_f64) {
      CostedPlan as_floats = plan_fastest_dmma(as_f32(gemm), options, card);
      if (!piped || as_floats.clocks < piped->clocks) return std::move(as_floats.plan);
    }
  } else {
    // CUDA cores finish so many products in the time of the launch that would repack a factor.
    const double products_in_a_launch = 15000.0 * card.multiprocessors;
    if (!aligned &&
        static_cast<double>(gemm.m() * gemm.n()) * static_cast<double>(std::max<Index>(gemm.k(), 1)) <
            products_in_a_launch)
      return plan_by_vectors(gemm, options, card);
  }
  if (piped) return std::move(piped->plan);
  return card.arch >= 80 || std::is_same_v<T, Half> ? plan_mma(gemm, card) : plan_shared_tiled(gemm);
}

}  // namespace

template <class T>
Plan plan_best_gemm(const Gemm<T>& gemm, const GemmOptions& options, const RatedCard& card) {
  if (gemm.m() == 0 || gemm.n() == 0) return {.run = [](Workspace /*workspace*/, StreamHandle /*stream*/) {}};
  if (std::max({gemm.m(), gemm.n(), gemm.k()}) > largest_extent)
    throw Unsupported("m, n and k must be under 2^31 − 2^10");
  if (is_for_vectors(gemm, card)) return plan_by_vectors(gemm, options, card);
  if constexpr (is_narrow<T>) {
    return plan_narrow(gemm, options, card);
  } else {
    CostedPlan best = plan_native(gemm, options, card);
    [[maybe_unused]] const double native_clocks = best.clocks;
    if constexpr (std::is_same_v<Real<T>, float>) {
      if (options.allow_emulation) best.keep_if_faster(plan_split_f16(gemm, options, card));
    }
    // The guard of `ozaki` has no normwise rule.
    if constexpr (!std::is_same_v<T, float>) {
      if (options.allow_emulation && !options.normwise)
        best.keep_if_faster(plan_ozaki_if_faster(gemm, options, card, native_clocks, best.clocks));
    }
    return std::move(best.plan);
  }
}

#define PODIUM_INSTANTIATE(T) \
  template Plan plan_best_gemm(const Gemm<T>&, const GemmOptions&, const RatedCard&);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

namespace {

const Register<Variant> registration({
    .problem = "gemm",
    .name = "best",
    .summary = "the fastest own kernel for the type, the shape and the card",
    .rung = 60,
    .emulated = true,
    .planners = gemm_planners(FloatTypes{}, [](const auto& gemm) { return plan_best_gemm(gemm); }),
    .batches = batches_for(
        FloatTypes{}, []<class T>(const Call& call) { return plan_batched_gemm(gemm_batch_of<T>(call)); }),
});

}  // namespace
}  // namespace podium
