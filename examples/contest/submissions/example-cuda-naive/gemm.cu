// A made-up example entry: right, but a thread computes a whole row of C.
#include <cstdint>

__global__ void multiply(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc) {
  const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= m) return;
  for (int64_t j = 0; j < n; ++j) {
    float sum = 0;
    for (int64_t p = 0; p < k; ++p) sum += a[i * lda + p] * b[p * ldb + j];
    c[i * ldc + j] = sum;
  }
}

extern "C" void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc, void* stream) {
  if (m > 0)
    multiply<<<(m + 31) / 32, 32, 0, static_cast<cudaStream_t>(stream)>>>(a, b, c, m, n, k, lda, ldb, ldc);
}
