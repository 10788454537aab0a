// A fixed grid, sized for the card and not for the matrix, whose threads loop over the elements of C. That
// frees the launch from the problem's size. It saves no loads, so its limit is that of `naive`.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "kernels/gemm/element.cuh"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

constexpr int threads = 256;
constexpr int blocks_per_multiprocessor = 8;

template <class T>
__global__ void grid_stride_kernel(Gemm<T> gemm) {
  for (Index element = grid_thread(); element < gemm.m() * gemm.n(); element += grid_threads()) {
    compute_element(gemm, element / gemm.n(), element % gemm.n());
  }
}

template <class T>
Plan plan_grid_stride(const Gemm<T>& gemm) {
  const Index blocks = blocks_per_multiprocessor * card().multiprocessors;
  return {.run = [=](Workspace /*workspace*/,
                     StreamHandle stream) { launch(grid_stride_kernel<T>, {blocks, threads, stream}, gemm); },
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
