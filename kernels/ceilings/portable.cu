// The peak rates of the arithmetic units that every supported card may have, for the roofline.
#include "harness/core/registry.hpp"
#include "kernels/ceilings/measure.cuh"
#include "kernels/common/mma_f64.cuh"
#include "kernels/common/wmma_types.cuh"

namespace podium {
namespace {

constexpr int threads = 256;
constexpr int warps = threads / 32;
constexpr int chains = 8;  // Independent sums, to cover an instruction's latency.
constexpr int unrolled = 32;

Launch filling(StreamHandle stream) { return {4 * card().multiprocessors, threads, stream}; }

template <class R>
__global__ void fma_kernel(float* sink, int steps) {
  const R x = R(1) / R(threadIdx.x + 3);
  R sums[chains];
#pragma unroll
  for (int i = 0; i < chains; ++i) sums[i] = x * R(i);
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < chains * unrolled; ++i) sums[i % chains] = sums[i % chains] * x + R(0.25);
  }
#pragma unroll
  for (const R sum : sums) keep(static_cast<float>(sum), sink);
}

template <bool wide>
__global__ void f64_tensor_kernel(float* sink, int steps) {
  const double x = 1.0 / (threadIdx.x + 3);
  const double a[4] = {x, -x, x / 3, x / 7};
  const double b[2] = {x / 5, -x};
  double sums[chains][4];
#pragma unroll
  for (int i = 0; i < 4 * chains; ++i) sums[i / 4][i % 4] = x * i;
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (auto& sum : sums) mma_f64<wide>(sum, a, b);
  }
#pragma unroll
  for (const auto& sum : sums) keep(static_cast<float>(sum[0] + sum[1] + sum[2] + sum[3]), sink);
}

template <class T>
__global__ void wmma_kernel(float* sink, int steps) {
  if constexpr (Wmma<T>::compiled) {
    namespace wmma = nvcuda::wmma;
    typename Wmma<T>::template Fragment<wmma::matrix_a, wmma::row_major> a;
    typename Wmma<T>::template Fragment<wmma::matrix_b, wmma::col_major> b;
    typename Wmma<T>::template Fragment<wmma::accumulator, void, float> sums[chains / 2];
    const auto x = static_cast<typename Wmma<T>::Stored>(1.0F / static_cast<float>(threadIdx.x + 3));
    wmma::fill_fragment(a, x);
    wmma::fill_fragment(b, x);
#pragma unroll
    for (int i = 0; i < chains / 2; ++i) {
#pragma unroll
      for (int e = 0; e < sums[i].num_elements; ++e) sums[i].x[e] = static_cast<float>(8 * i + e);
    }
    for (int step = 0; step < steps; ++step) {
#pragma unroll
      for (auto& sum : sums) wmma::mma_sync(sum, a, b, sum);
    }
#pragma unroll
    for (const auto& sum : sums) keep(sum.x[0] + sum.x[sum.num_elements - 1], sink);
  }
}

template <class R>
double fma_flops(StreamHandle stream) {
  return peak_flops(fma_kernel<R>, filling(stream), 2.0 * threads * chains * unrolled);
}

double f64_tensor_flops(StreamHandle stream) {
  return peak_flops(card().arch >= 90 ? f64_tensor_kernel<true> : f64_tensor_kernel<false>, filling(stream),
                    2.0 * warps * chains * 16 * 8 * 8);
}

template <class T>
double wmma_flops(StreamHandle stream) {
  return peak_flops(wmma_kernel<T>, filling(stream), 1.0 * warps * chains * 16 * 16 * Wmma<T>::k);
}

const Register<Ceiling> f32({"f32", 75, fma_flops<float>});
const Register<Ceiling> f64({"f64", 75, fma_flops<double>});
const Register<Ceiling> f64_tensor({"f64_tensor", 80, f64_tensor_flops});
const Register<Ceiling> f16_tensor({"f16_tensor", Wmma<Half>::min_arch, wmma_flops<Half>});
const Register<Ceiling> tf32_tensor({"tf32_tensor", Wmma<Tf32>::min_arch, wmma_flops<Tf32>});

}  // namespace
}  // namespace podium
