// Addresses in shared memory.
#pragma once

namespace podium {

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// The same value, which the compiler must now keep in a register. Left alone, it reads thread numbers and
/// the base of shared memory afresh from slow special registers, even inside loops whose latency is all that
/// matters.
template <class T>
__device__ __forceinline__ T anchored(T value) {
  return __shfl_sync(0xffffffffU, value, static_cast<int>(threadIdx.x % 32));
}

template <class T>
__device__ __forceinline__ T* anchored_shared(T* pointer) {
  return static_cast<T*>(__cvta_shared_to_generic(anchored(shared_address(pointer))));
}

}  // namespace podium
