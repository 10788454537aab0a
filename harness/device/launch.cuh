// Launches a kernel, checks the launch, and holds it to the limits of the card.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>

#include "harness/core/view.hpp"
#include "harness/device/card.hpp"
#include "harness/device/check.hpp"

namespace podium {

/// The compute capability, times ten, that device code is being compiled for.
#ifdef __CUDA_ARCH__
inline constexpr int compiled_arch = __CUDA_ARCH__ / 10;
#else
inline constexpr int compiled_arch = 90;
#endif

struct Launch {
  Index blocks = 1;
  dim3 threads;
  cudaStream_t stream = nullptr;
  std::size_t shared_bytes = 0;
  int cluster = 1;           ///< Blocks in a thread-block cluster.
  bool cooperative = false;  ///< All blocks are resident at once, so they may wait for each other.
  /// On Hopper the kernel may start while the previous one still runs. It must call `await_previous_kernel`
  /// before it touches global memory.
  bool early = false;
};

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const Launch& how, const Arguments&... arguments) {
  constexpr std::size_t default_shared_bytes = 48 * 1024;
  constexpr int portable_cluster = 8;
  if (how.blocks == 0) return;
  if (how.blocks > INT32_MAX) throw Unsupported("needs more blocks than one launch can have");
  if (how.shared_bytes > card().shared_bytes) throw Unsupported("needs more shared memory than the card has");
  if (how.shared_bytes > default_shared_bytes / 2) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(how.shared_bytes)));
  }
  if (how.cluster > portable_cluster) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  }

  std::array<cudaLaunchAttribute, 3> attributes{};
  unsigned count = 0;
  if (how.cluster > 1) {
    attributes[count].id = cudaLaunchAttributeClusterDimension;
    attributes[count++].val.clusterDim = {static_cast<unsigned>(how.cluster), 1, 1};
  }
  if (how.cooperative) {
    attributes[count].id = cudaLaunchAttributeCooperative;
    attributes[count++].val.cooperative = 1;
  }
  if (how.early && card().arch >= 90) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  }
  const cudaLaunchConfig_t config{.gridDim = dim3(static_cast<unsigned>(how.blocks)),
                                  .blockDim = how.threads,
                                  .dynamicSmemBytes = how.shared_bytes,
                                  .stream = how.stream,
                                  .attrs = attributes.data(),
                                  .numAttrs = count};
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

/// Calls `function` with `index` < count as a compile-time constant, to pick one of several kernels.
template <std::size_t count, class Function>
void with_index(std::size_t index, const Function& function) {
  if (index == count - 1) {
    function(std::integral_constant<std::size_t, count - 1>{});
  } else if constexpr (count > 1) {
    with_index<count - 1>(index, function);
  }
}

/// Waits until the previous kernel of the stream has finished and its writes are visible.
__device__ __forceinline__ void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Lets an early launch that follows this kernel begin its prologue.
__device__ __forceinline__ void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// Blocks for a loop over `items` that strides by the grid: enough to fill the card, and no more.
inline Index blocks_to_stride(Index items, Index threads) {
  return std::min(ceil_div(items, threads), Index{card().multiprocessors} * 2048 / threads);
}

__device__ __forceinline__ Index grid_thread() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ __forceinline__ Index grid_threads() { return Index{gridDim.x} * blockDim.x; }

}  // namespace podium
