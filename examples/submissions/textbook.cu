// The GEMM kernels as a student types them, in every type, to hold `naive` and `shared_tiled` against:
//
//   podium run gemm --size 4096 --variants naive,grid_stride,shared_tiled --with textbook.cu \
//       --define TILED=0,1 --define SIDE=16,32
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>

#ifndef TILED
#define TILED 0
#endif
#ifndef SIDE
#define SIDE 32
#endif

template <class R>
struct alignas(2 * sizeof(R)) Complex {
  R re, im;
};

template <class R>
__device__ void add_product(R& sum, R x, R y) {
  sum += x * y;
}

template <class R>
__device__ void add_product(Complex<R>& sum, Complex<R> x, Complex<R> y) {
  sum = {sum.re + x.re * y.re - x.im * y.im, sum.im + x.re * y.im + x.im * y.re};
}

template <class T, class Sum>
__global__ void naive(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb, int ldc) {
  const int i = blockIdx.y * SIDE + threadIdx.y;
  const int j = blockIdx.x * SIDE + threadIdx.x;
  if (i >= m || j >= n) return;
  Sum sum{};
  for (int p = 0; p < k; ++p) add_product(sum, Sum(a[i * lda + p]), Sum(b[p * ldb + j]));
  c[i * ldc + j] = T(sum);
}

template <class T, class Sum>
__global__ void tiled(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb, int ldc) {
  __shared__ Sum from_a[SIDE][SIDE];
  __shared__ Sum from_b[SIDE][SIDE];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int i = blockIdx.y * SIDE + y;
  const int j = blockIdx.x * SIDE + x;
  Sum sum{};
  for (int p = 0; p < k; p += SIDE) {
    from_a[y][x] = i < m && p + x < k ? Sum(a[i * lda + p + x]) : Sum{};
    from_b[y][x] = j < n && p + y < k ? Sum(b[(p + y) * ldb + j]) : Sum{};
    __syncthreads();
    for (int q = 0; q < SIDE; ++q) add_product(sum, from_a[y][q], from_b[q][x]);
    __syncthreads();
  }
  if (i < m && j < n) c[i * ldc + j] = T(sum);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define EXPORT(name, T, Sum)                                                                                 \
  extern "C" void name(const T* a, const T* b, T* c, int64_t m, int64_t n, int64_t k, int64_t lda,           \
                       int64_t ldb, int64_t ldc, void* stream) {                                             \
    const dim3 blocks((n + SIDE - 1) / SIDE, (m + SIDE - 1) / SIDE);                                         \
    auto* const kernel = TILED ? tiled<T, Sum> : naive<T, Sum>;                                              \
    if (m > 0 && n > 0)                                                                                      \
      kernel<<<blocks, dim3(SIDE, SIDE), 0, static_cast<cudaStream_t>(stream)>>>(a, b, c, m, n, k, lda, ldb, \
                                                                                 ldc);                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

EXPORT(gemm_f32, float, float)
EXPORT(gemm_tf32, float, float)
EXPORT(gemm_f64, double, double)
EXPORT(gemm_cf32, Complex<float>, Complex<float>)
EXPORT(gemm_cf64, Complex<double>, Complex<double>)
EXPORT(gemm_f16, __half, float)
EXPORT(gemm_bf16, __nv_bfloat16, float)
