#include "kernels/gemm/split_k.hpp"

#include "harness/device/launch.cuh"

namespace podium {
namespace {

constexpr int threads = 128;

template <class T>
__global__ void add_partial_sums_kernel(Gemm<T> gemm, PartialSums<Sum<T>> sums, const int* only_if) {
  constexpr int batch = 8;
  const Index element = grid_thread();
  const Index i = element / gemm.n();
  const Index j = element - i * gemm.n();
  await_previous_kernel();
  admit_next_kernel();
  if (i >= gemm.m() || (only_if != nullptr && *only_if == 0)) return;

  // A batch of loads is in flight at once.
  Sum<T> total{};
  for (int first = 0; first < sums.parts; first += batch) {
    Sum<T> values[batch];
#pragma unroll
    for (int part = 0; part < batch; ++part)
      values[part] = first + part < sums.parts ? sums(first + part, i, j) : Sum<T>{};
#pragma unroll
    for (const Sum<T>& value : values) total = total + value;
  }
  gemm.store(i, j, total);
}

}  // namespace

template <class T>
void add_partial_sums(const Gemm<T>& gemm, const PartialSums<Sum<T>>& sums, StreamHandle stream,
                      const int* only_if) {
  if (sums.parts == 1) return;
  const Launch how{
      .blocks = ceil_div(gemm.m() * gemm.n(), threads), .threads = threads, .stream = stream, .early = true};
  launch(add_partial_sums_kernel<T>, how, gemm, sums, only_if);
}

#define PODIUM_INSTANTIATE(T) \
  template void add_partial_sums(const Gemm<T>&, const PartialSums<Sum<T>>&, StreamHandle, const int*);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
