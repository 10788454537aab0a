#include "kernels/api/scratch.hpp"

#include <map>
#include <mutex>

#include "harness/device/check.hpp"
#include "kernels/api/engine.hpp"

namespace podium::api {
namespace {

/// Null on a card that has no pools, as some virtual ones.
cudaMemPool_t make_pool(int device) {
  int supported = 0;
  check(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, device));
  if (supported == 0) return nullptr;
  cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned};
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties));
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  std::uint64_t kept_bytes = total_bytes / 8;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  return pool;
}

cudaMemPool_t current_pool() {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  int device = 0;
  check(cudaGetDevice(&device));
  const std::scoped_lock lock(mutex);
  const auto known = pools.find(device);
  return known != pools.end() ? known->second : pools.emplace(device, make_pool(device)).first->second;
}

}  // namespace

Scratch::~Scratch() {
  for (void* block : blocks_) {
    if ((pooled_ ? cudaFreeAsync(block, stream_) : cudaFree(block)) != cudaSuccess) cudaGetLastError();
  }
}

void* Scratch::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  auto* const pool = current_pool();
  pooled_ = pool != nullptr;
  blocks_.reserve(blocks_.size() + 1);
  void* block = nullptr;
  const cudaError_t status =
      pooled_ ? cudaMallocFromPoolAsync(&block, bytes, pool, stream_) : cudaMalloc(&block, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw OutOfMemory("the GPU has no room for " + std::to_string(bytes >> 20U) + " MiB more");
  }
  check(status);
  return blocks_.emplace_back(block);
}

void release_gpu_memory() {
  check(cudaDeviceSynchronize());
  if (auto* const pool = current_pool()) check(cudaMemPoolTrimTo(pool, 0));
}

}  // namespace podium::api
