#include "kernels/gemm/native.hpp"

namespace podium {

template <class T>
CostedPlan plan_native(const Gemm<T>& gemm, const GemmOptions& options, const RatedCard& card) {
  return prefers_dmma<T>(card) ? plan_fastest_dmma(gemm, options, card) : plan_register_tiled(gemm, card);
}

template <class T>
Fallback<T>::Fallback(const Gemm<T>& gemm, const RatedCard& card, double workspace_limit_bytes)
    : gemm_(gemm) {
  if (prefers_dmma<T>(card)) {
    dmma_ = choose_dmma_tiling(gemm, card, workspace_limit_bytes);
  } else {
    registers_ = choose_register_tiling(gemm, card);
  }
}

template <class T>
void Fallback<T>::run(Workspace workspace, StreamHandle stream, int spared_multiprocessors,
                      const int* rejected) const {
  if (!dmma_) return run_register_tiled(gemm_, registers_, stream, rejected);
  run_dmma(gemm_, *dmma_, workspace, stream,
           {.follows_kernel = true, .spared_multiprocessors = spared_multiprocessors}, rejected);
}

template <class T>
Route Fallback<T>::route(const std::string& variant) const {
  const std::string why = ", as the guard of " + variant + " rejected the input";
  return dmma_ ? Route{"dmma" + why, "f64_tensor"} : Route{"register_tiled" + why, core_ceiling<T>};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T) \
  template class Fallback<T>; \
  template CostedPlan plan_native(const Gemm<T>&, const GemmOptions&, const RatedCard&);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
