// Podium for CUDA C++: Matrix<T>, and its products, linear systems and SVD through libpodium.
#pragma once

#include <algorithm>

#include "kernels/api/matrix.cuh"

namespace podium {
namespace matrix_detail {

inline void check_call(podium_status status) {
  if (status != PODIUM_OK) throw Error(status, podium_last_error());
}

template <class T>
inline constexpr podium_type type_code = std::is_same_v<T, float>       ? PODIUM_F32
                                         : std::is_same_v<T, double>    ? PODIUM_F64
                                         : std::is_same_v<T, Complex32> ? PODIUM_CF32
                                                                        : PODIUM_CF64;

/// The stream that this file's own launches go to, which nvcc's --default-stream chooses.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
inline void* default_stream() { return cudaStreamPerThread; }
#else
inline void* default_stream() { return cudaStreamLegacy; }
#endif

inline constexpr int tile = 16;

/// libpodium has no integer GEMM. A block computes one tile of c from tiles in shared memory.
template <class T>
__global__ void integer_product_kernel(MatrixView<const T> a, MatrixView<const T> b, MatrixView<T> c) {
  __shared__ T a_tile[tile][tile];
  __shared__ T b_tile[tile][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const Index i = blockIdx.x / ceil_div(c.cols, tile) * tile + y;
  const Index j = blockIdx.x % ceil_div(c.cols, tile) * tile + x;
  T sum = 0;
  for (Index first = 0; first < a.cols; first += tile) {
    a_tile[y][x] = i < a.rows && first + x < a.cols ? a(i, first + x) : 0;
    b_tile[y][x] = first + y < b.rows && j < b.cols ? b(first + y, j) : 0;
    __syncthreads();
    for (int p = 0; p < tile; ++p) sum = Add{}(sum, Multiply{}(a_tile[y][p], b_tile[p][x]));
    __syncthreads();
  }
  if (i < c.rows && j < c.cols) c(i, j) = sum;
}

}  // namespace matrix_detail

/// Whether kernels may build a type's products from a narrower type's: see podium_allow_emulation.
inline bool allow_emulation(bool allowed) { return podium_allow_emulation(allowed ? 1 : 0) != 0; }

/// The matrix product a·b.
template <class T>
[[nodiscard]] Matrix<T> matmul(const Matrix<T>& a, const Matrix<T>& b) {
  using namespace matrix_detail;
  if (a.cols() != b.rows()) {
    throw std::invalid_argument("cannot multiply a " + a.shape() + " matrix by a " + b.shape() + " one");
  }
  Matrix<T> c = Matrix<T>::uninitialised(a.rows(), b.cols());
  if constexpr (std::is_integral_v<T>) {
    const auto tiles = static_cast<unsigned>(ceil_div(c.rows(), tile) * ceil_div(c.cols(), tile));
    if (tiles == 0) return c;
    const cudaLaunchConfig_t config{dim3(tiles), dim3(tile, tile), 0, nullptr, nullptr, 0};
    matrix_detail::check(cudaLaunchKernelEx(&config, integer_product_kernel<T>, a.view(), b.view(), c.view()),
                         "multiply matrices");
  } else {
    check_call(podium_gemm(type_code<T>, PODIUM_ROW_MAJOR, PODIUM_NO_TRANS, PODIUM_NO_TRANS, c.rows(),
                           c.cols(), a.cols(), nullptr, a.data(), a.ld(), b.data(), b.ld(), nullptr, c.data(),
                           c.ld(), default_stream()));
  }
  return c;
}

/// The x for which a·x = b. A singular `a` throws an Error with the status PODIUM_SINGULAR.
template <class T>
[[nodiscard]] Matrix<T> solve(const Matrix<T>& a, const Matrix<T>& b) {
  static_assert(!std::is_integral_v<T>, "solve needs a floating-point matrix");
  using namespace matrix_detail;
  if (a.rows() != a.cols() || a.rows() != b.rows()) {
    throw std::invalid_argument("cannot solve with a " + a.shape() + " matrix and a " + b.shape() +
                                " right-hand side: the first must be square, and both equally high");
  }
  Matrix<T> x = b.clone();
  check_call(podium_solve(type_code<T>, PODIUM_ROW_MAJOR, a.rows(), x.cols(), a.data(), a.ld(), x.data(),
                          x.ld(), default_stream()));
  return x;
}

/// a = u·diag(s)·vh.
template <class T>
struct SvdResult {
  Matrix<T> u;        ///< m x m.
  Matrix<Real<T>> s;  ///< One row of min(m, n), the largest first.
  Matrix<T> vh;       ///< n x n.
};

template <class T>
[[nodiscard]] SvdResult<T> svd(const Matrix<T>& a) {
  static_assert(!std::is_integral_v<T>, "svd needs a floating-point matrix");
  using namespace matrix_detail;
  const Index m = a.rows();
  const Index n = a.cols();
  if (m == 0 || n == 0) throw std::invalid_argument("a " + a.shape() + " matrix has no singular values");
  SvdResult<T> result{Matrix<T>::uninitialised(m, m), Matrix<Real<T>>::uninitialised(1, std::min(m, n)),
                      Matrix<T>::uninitialised(n, n)};
  check_call(podium_svd(type_code<T>, PODIUM_ROW_MAJOR, m, n, a.data(), a.ld(), result.s.data(),
                        result.u.data(), result.u.ld(), result.vh.data(), result.vh.ld(), default_stream()));
  return result;
}

}  // namespace podium
