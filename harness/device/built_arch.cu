#include "harness/device/built_arch.hpp"

namespace podium {
namespace {

__global__ void probe_kernel() {}

}  // namespace

int built_arch() {
  cudaFuncAttributes attributes{};
  if (cudaFuncGetAttributes(&attributes, probe_kernel) == cudaSuccess) return attributes.ptxVersion;
  cudaGetLastError();
  return 0;
}

}  // namespace podium
