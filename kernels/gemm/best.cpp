// Chooses among Podium's own kernels by type, shape and card. It calls no vendor GEMM.
#include "harness/core/registry.hpp"
#include "kernels/gemm/dmma/tiling.hpp"
#include "kernels/gemm/split_k.hpp"

namespace podium {

template <class T>
Plan plan_best_gemm(const Gemm<T>& gemm, const GemmOptions& options) {
  const Card& here = card();
  if constexpr (is_narrow<T>) {
    return here.arch >= 80 || std::is_same_v<T, Half> ? plan_wmma(gemm) : plan_shared_tiled(gemm);
  } else {
    // Only Hopper's tensor cores do f64 as fast as its CUDA cores do f32.
    const bool dmma_pays =
        std::is_same_v<Real<T>, double> ? here.arch >= 80 : here.arch == 90 && here.fast_f64;
    if (!dmma_pays) return plan_register_tiled(gemm);
    return plan_dmma(gemm, choose_dmma_tiling(gemm, here, 2 * operand_bytes(gemm)), options);
  }
}

#define PODIUM_INSTANTIATE(T) template Plan plan_best_gemm(const Gemm<T>&, const GemmOptions&);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

namespace {

const Register<Variant> registration({
    .problem = "gemm",
    .name = "best",
    .summary = "the fastest own kernel for the type, the shape and the card",
    .rung = 60,
    .planners = gemm_planners(FloatTypes{}, [](const auto& gemm) { return plan_best_gemm(gemm); }),
});

}  // namespace
}  // namespace podium
