// One thread for each element of C. Neighbouring threads take neighbouring columns, so their loads coalesce;
// but every multiply-add still needs two loads, and the load units are the limit.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "kernels/gemm/element.cuh"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

template <class T, bool transposes_a, bool transposes_b>
__global__ void naive_kernel(Gemm<T> gemm, Sizes sizes) {
  compute_element<transposes_a, transposes_b>(gemm, sizes, blockIdx.x);
}

template <class T>
Plan plan_naive(const Gemm<T>& gemm) {
  constexpr std::array kernels = {naive_kernel<T, false, false>, naive_kernel<T, false, true>,
                                  naive_kernel<T, true, false>, naive_kernel<T, true, true>};
  const auto kernel = kernels.at(op_index(gemm));
  const Sizes sizes = sizes_of(gemm);
  const dim3 threads(block_side<T>, block_side<T>);
  return {.run = [=](Workspace /*workspace*/,
                     StreamHandle stream) { launch(kernel, {sizes.squares, threads, stream}, gemm, sizes); },
          .route = {.ceiling = core_ceiling<T>}};
}

template <class T, bool transposes_a, bool transposes_b>
__global__ void naive_batch_kernel(Batch<Gemm<T>> batch, Sizes sizes) {
  compute_element<transposes_a, transposes_b>(batch[blockIdx.x / sizes.squares], sizes,
                                              blockIdx.x % sizes.squares);
}

/// A member that is smaller than a square gets a smaller block.
template <class T>
Plan plan_naive(const Batch<Gemm<T>>& batch) {
  constexpr std::array kernels = {naive_batch_kernel<T, false, false>, naive_batch_kernel<T, false, true>,
                                  naive_batch_kernel<T, true, false>, naive_batch_kernel<T, true, true>};
  const auto kernel = kernels.at(op_index(batch.first));
  const Sizes sizes = sizes_of(batch.first);
  const dim3 threads(std::min(sizes.n, block_side<T>), std::min(sizes.m, block_side<T>));
  return {.run =
              [=](Workspace /*workspace*/, StreamHandle stream) {
                launch(kernel, {batch.count * sizes.squares, threads, stream}, batch, sizes);
              },
          .route = {.ceiling = core_ceiling<T>}};
}

const Register<Variant> registration({
    .problem = "gemm",
    .name = "naive",
    .summary = "a thread an element",
    .rung = 10,
    .planners = gemm_planners(FloatTypes{}, [](const auto& gemm) { return plan_naive(gemm); }),
    .batches = batches_for(FloatTypes{},
                           []<class T>(const Call& call) { return plan_naive(gemm_batch_of<T>(call)); }),
});

}  // namespace
}  // namespace podium
