// c(i, j) = function(a(i, j), b(i, j)) at the speed of memory, which only needs enough bytes in flight: a
// thread loads 16 bytes of each input before it computes. Matrices without padding count as one long row, so
// an odd width costs nothing.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "harness/core/view.hpp"

namespace podium {
namespace apply_detail {

inline constexpr int threads = 256;
inline constexpr int vector_bytes = 16;

/// Neighbouring elements that one instruction moves.
template <class T, int width>
struct alignas(width > 1 ? vector_bytes : alignof(T)) Pack {
  T elements[width];
};

template <class T>
struct Arguments {
  MatrixView<const T> a;
  MatrixView<const T> b;
  MatrixView<T> c;
  Index packs_in_row;  ///< The last may be short.
};

/// Each thread takes `count` packs, a block's width apart. c may be a or b.
template <class T, int width, int count, class Function>
__global__ void __launch_bounds__(threads) apply_kernel(Arguments<T> x, Function function) {
  using P = Pack<T, width>;
  P a[count];
  P b[count];
  P* c[count] = {};

#pragma unroll
  for (int turn = 0; turn < count; ++turn) {
    const Index pack = (Index{blockIdx.x} * count + turn) * threads + threadIdx.x;
    const Index i = x.c.rows == 1 ? 0 : pack / x.packs_in_row;
    const Index j = (pack - i * x.packs_in_row) * width;
    if (i >= x.c.rows) break;
    if (j + width <= x.c.cols) {
      a[turn] = *reinterpret_cast<const P*>(&x.a(i, j));
      b[turn] = *reinterpret_cast<const P*>(&x.b(i, j));
      c[turn] = reinterpret_cast<P*>(&x.c(i, j));
    } else if constexpr (width > 1) {
#pragma unroll 1
      for (Index col = j; col < x.c.cols; ++col) x.c(i, col) = function(x.a(i, col), x.b(i, col));
    }
  }

#pragma unroll
  for (int turn = 0; turn < count; ++turn) {
    if (c[turn] == nullptr) continue;
    P result;
#pragma unroll
    for (int e = 0; e < width; ++e) result.elements[e] = function(a[turn].elements[e], b[turn].elements[e]);
    *c[turn] = result;
  }
}

template <int width, int count, class T, class Function>
cudaError_t enqueue(Arguments<T> x, Function function, cudaStream_t stream) {
  x.packs_in_row = ceil_div(x.c.cols, width);
  const Index blocks = ceil_div(x.c.rows * x.packs_in_row, threads * count);
  if (blocks > INT32_MAX) return cudaErrorInvalidConfiguration;
  const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(blocks)), dim3(threads), 0, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, apply_kernel<T, width, count, Function>, x, function);
}

template <class T>
bool holds_vectors(MatrixView<T> x) {
  const bool rows_follow = x.rows == 1 || x.ld * sizeof(T) % vector_bytes == 0;
  return rows_follow && reinterpret_cast<std::uintptr_t>(x.data) % vector_bytes == 0;
}

}  // namespace apply_detail

/// The views must have one shape. c may be a or b, but must not overlap them otherwise.
template <class T, class Function>
cudaError_t enqueue_apply(MatrixView<const T> a, MatrixView<const T> b, MatrixView<T> c, Function function,
                          cudaStream_t stream) {
  using namespace apply_detail;
  const Index elements = c.rows * c.cols;
  if (elements == 0) return cudaSuccess;
  Arguments<T> x{a, b, c, 0};
  if (a.ld == c.cols && b.ld == c.cols && c.ld == c.cols) {
    x = {{a.data, 1, elements, 0}, {b.data, 1, elements, 0}, {c.data, 1, elements, 0}, 0};
  }

  constexpr int in_vector = vector_bytes % sizeof(T) == 0 ? vector_bytes / sizeof(T) : 1;
  if (holds_vectors(x.a) && holds_vectors(x.b) && holds_vectors(x.c)) {
    return enqueue<in_vector, 1>(x, function, stream);
  }
  return enqueue<1, in_vector>(x, function, stream);
}

}  // namespace podium
