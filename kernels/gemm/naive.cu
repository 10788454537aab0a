// One thread for each element of C. Neighbouring threads take neighbouring columns, so their loads coalesce;
// but every multiply-add still needs two loads, and the load units are the limit.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "kernels/gemm/element.cuh"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

constexpr int threads = 256;

template <class T>
__global__ void naive_kernel(Gemm<T> gemm) {
  const Index element = grid_thread();
  if (element < gemm.m() * gemm.n()) compute_element(gemm, element / gemm.n(), element % gemm.n());
}

template <class T>
Plan plan_naive(const Gemm<T>& gemm) {
  return {.run =
              [gemm](Workspace /*workspace*/, StreamHandle stream) {
                launch(naive_kernel<T>, {ceil_div(gemm.m() * gemm.n(), threads), threads, stream}, gemm);
              },
          .route = {.ceiling = core_ceiling<T>}};
}

const Register<Variant> registration({
    .problem = "gemm",
    .name = "naive",
    .summary = "a thread an element",
    .rung = 10,
    .planners = gemm_planners(FloatTypes{}, [](const auto& gemm) { return plan_naive(gemm); }),
});

}  // namespace
}  // namespace podium
