// Small pieces that the tiled GEMM kernels share.
#pragma once

#include "kernels/common/tile_order.hpp"
#include "kernels/gemm/gemm.hpp"

namespace podium {

__device__ __forceinline__ void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Sixteen bytes of elements: the widest access that a thread can make.
template <class T>
struct alignas(16) Vector {
  static constexpr int size = 16 / sizeof(T);
  T element[size];
};

/// Calls function(a, b) with the factors' `k_contiguous` as compile-time constants.
template <class T, class Function>
void with_layouts(const Gemm<T>& gemm, const Function& function) {
  const auto with_b = [&](auto a) {
    gemm.b.k_contiguous ? function(a, std::true_type{}) : function(a, std::false_type{});
  };
  gemm.a.k_contiguous ? with_b(std::true_type{}) : with_b(std::false_type{});
}

}  // namespace podium
