#include "kernels/gemm/split_k.hpp"

#include <bit>

#include "harness/device/launch.cuh"
#include "kernels/common/fast_divisor.hpp"

namespace podium {
namespace {

constexpr int threads = 256;
constexpr int batch = 8;  // Loads in flight in a thread.

/// threadIdx.x runs over elements, and threadIdx.y over batches of parts.
template <class T>
__global__ void __launch_bounds__(threads)
    add_partial_sums_kernel(Gemm<T> gemm, PartialSums<Sum<T>> sums, FastDivisor width, const int* only_if) {
  __shared__ Sum<T> totals[threads];
  const Index element = grid_thread();
  const Index i = element <= INT32_MAX ? width.divide(static_cast<int>(element)) : element / width.value;
  const Index j = element - i * width.value;
  const int parts = i < gemm.m() ? sums.parts : 0;
  await_previous_kernel();
  admit_next_kernel();
  if (only_if != nullptr && *only_if == 0) return;

  Sum<T> total{};
#pragma unroll 1
  for (auto first = static_cast<int>(threadIdx.y * batch); first < parts;
       first += static_cast<int>(blockDim.y * batch)) {
    const Sum<T>* const own = &sums(first, i, j);
    Sum<T> values[batch];
#pragma unroll
    for (int b = 0; b < batch; ++b) values[b] = first + b < parts ? own[b * sums.part_stride] : Sum<T>{};
#pragma unroll
    for (int b = 0; b < batch; ++b) total = total + values[b];
  }
  if (blockDim.y > 1) {
    totals[threadIdx.y * blockDim.x + threadIdx.x] = total;
    __syncthreads();
    for (unsigned y = 1; y < blockDim.y && threadIdx.y == 0; ++y)
      total = total + totals[y * blockDim.x + threadIdx.x];
  }
  if (threadIdx.y == 0 && parts > 0) gemm.store(i, j, total);
}

}  // namespace

template <class T>
void add_partial_sums(const Gemm<T>& gemm, const PartialSums<Sum<T>>& sums, StreamHandle stream,
                      const int* only_if) {
  if (sums.parts == 1) return;
  const unsigned batches = std::min(std::bit_ceil(static_cast<unsigned>(ceil_div(sums.parts, batch))), 8U);
  const Launch how{.blocks = ceil_div(gemm.m() * gemm.n(), threads / batches),
                   .threads = {threads / batches, batches},
                   .stream = stream,
                   .early = true};
  launch(add_partial_sums_kernel<T>, how, gemm, sums, FastDivisor(gemm.n()), only_if);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T) \
  template void add_partial_sums(const Gemm<T>&, const PartialSums<Sum<T>>&, StreamHandle, const int*);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
