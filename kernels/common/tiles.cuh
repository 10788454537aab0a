// Which tile of C a block works on.
#pragma once

#include "kernels/gemm/gemm.hpp"

namespace podium {

struct TilePosition {
  int row;
  int col;
};

/// Walks the tiles in bands of rows, down each column of a band in turn. Blocks that run at the same time
/// then cover a compact patch of C, and find most of their inputs in L2.
__device__ __forceinline__ TilePosition banded_tile(int index, int tile_rows, int tile_cols, int band = 8) {
  const int top = index / tile_cols / band * band;
  const int height = min(band, tile_rows - top);
  const int within = index - top * tile_cols;
  return {top + within % height, within / height};
}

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
