// Podium's narrow types as the wmma interface spells them.
#pragma once

#include <cuda_bf16.h>
#include <mma.h>

#include "harness/device/launch.cuh"

namespace podium {

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
using WmmaTf32 = nvcuda::wmma::precision::tf32;
#else
using WmmaTf32 = void;
#endif

template <class T>
struct Wmma {
  static constexpr bool is_tf32 = std::is_same_v<T, Tf32>;
  static constexpr int k = is_tf32 ? 8 : 16;
  static constexpr int min_arch = std::is_same_v<T, Half> ? 75 : 80;
  static constexpr bool compiled = compiled_arch >= min_arch;

  using Stored =
      std::conditional_t<is_tf32, float, std::conditional_t<std::is_same_v<T, Half>, __half, __nv_bfloat16>>;

  template <class Use, class Layout, class Element = std::conditional_t<is_tf32, WmmaTf32, Stored>>
  using Fragment = nvcuda::wmma::fragment<Use, 16, 16, k, Element, Layout>;
};

}  // namespace podium
