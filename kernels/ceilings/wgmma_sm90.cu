// The peak rate of Hopper's warpgroup instruction, which the portable ones do not reach.
#include "harness/core/random.hpp"
#include "harness/core/registry.hpp"
#include "kernels/ceilings/measure.cuh"
#include "kernels/gemm/wgmma/instruction.cuh"

namespace podium {
namespace {

constexpr int warpgroups = 2;
constexpr int lines = 256;

template <class T>
__global__ void __launch_bounds__(warpgroups* warpgroup_threads, 1)
    wgmma_peak_kernel(float* sink, int steps) {
  __shared__ __align__(1024) T tile[lines * row_bytes / sizeof(T)];
  for (unsigned i = threadIdx.x; i < sizeof tile / sizeof(T); i += blockDim.x)
    tile[i] = RandomStream(0, 0).uniform<T>(i);
  fence_async_proxy();
  __syncthreads();

  const TileDescriptor<true> descriptor(tile);
  std::conditional_t<std::is_integral_v<T>, unsigned, float> sums[lines / 2];
  begin_sums(sums);
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    wgmma_fence();
#pragma unroll
    for (int slice = 0; slice < 4; ++slice) {
      wgmma<T, true, true>(sums, descriptor.at(slice), descriptor.at(slice), step > 0 || slice > 0);
    }
    wgmma_commit();
    wgmma_wait<1>();
  }
  wgmma_wait<0>();
  pin_registers(sums);
  keep(same_bits<float>(sums[0]), sink);
}

template <class T>
double wgmma_flops(StreamHandle stream) {
  if (card().arch != 90) return 0;
  return peak_flops(wgmma_peak_kernel<T>, {card().multiprocessors, warpgroups * warpgroup_threads, stream},
                    2.0 * warpgroups * 64 * lines * row_bytes / sizeof(T));
}

// bf16 draws less power than f16, so it shows the unit's ceiling for both.
const Register<Ceiling> f16_tensor({"f16_tensor", 90, wgmma_flops<BFloat16>});
const Register<Ceiling> tf32_tensor({"tf32_tensor", 90, wgmma_flops<Tf32>});
const Register<Ceiling> int8_tensor({"int8_tensor", 90, wgmma_flops<std::uint8_t>});

}  // namespace
}  // namespace podium
