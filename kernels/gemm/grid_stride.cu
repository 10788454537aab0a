// A fixed grid, sized for the card and not for the matrix, whose blocks loop over the squares of C. That
// frees the launch from the problem's size. It saves no loads, so its limit is that of `naive`.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "kernels/gemm/element.cuh"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

/// Blocks on an SM. Narrow types want an SM full of warps, and wide ones more registers for their
/// loads.
template <class T>
inline constexpr int resident_blocks = sizeof(T) > 4                                ? 4
                                       : compiled_arch == 80 || compiled_arch == 90 ? 2
                                                                                    : 1;

template <class T, bool transposes_a, bool transposes_b>
__global__ void __launch_bounds__(block_side<T>* block_side<T>, resident_blocks<T>)
    grid_stride_kernel(Gemm<T> gemm, Sizes sizes) {
  for (int square = blockIdx.x; square < sizes.squares; square += gridDim.x) {
    compute_element<transposes_a, transposes_b>(gemm, sizes, square);
    // Warps that drifted apart would no longer find each other's loads in L1.
    __syncthreads();
  }
}

template <class T>
Plan plan_grid_stride(const Gemm<T>& gemm) {
  constexpr std::array kernels = {grid_stride_kernel<T, false, false>, grid_stride_kernel<T, false, true>,
                                  grid_stride_kernel<T, true, false>, grid_stride_kernel<T, true, true>};
  const auto kernel = kernels.at(op_index(gemm));
  const Sizes sizes = sizes_of(gemm);
  const dim3 threads(block_side<T>, block_side<T>);

  // A whole number of waves, lest the last run on a half-empty card. Large blocks do better with several.
  const int waves = sizeof(T) <= 4 ? 16 : 1;
  const Index blocks = std::min(waves * resident_blocks<T> * card().multiprocessors, sizes.squares);
  return {.run = [=](Workspace /*workspace*/,
                     StreamHandle stream) { launch(kernel, {blocks, threads, stream}, gemm, sizes); },
          .route = {.ceiling = core_ceiling<T>}};
}

const Register<Variant> registration({
    .problem = "gemm",
    .name = "grid_stride",
    .summary = "a fixed grid that loops over the elements",
    .rung = 11,
    .planners = gemm_planners(FloatTypes{}, [](const auto& gemm) { return plan_grid_stride(gemm); }),
});

}  // namespace
}  // namespace podium
