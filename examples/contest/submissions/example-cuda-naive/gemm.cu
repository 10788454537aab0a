// A made-up example entry: right, but neighbouring threads go down a column of C, so nothing coalesces.
#include <cstdint>

__global__ void multiply(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc) {
  const int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= m * n) return;
  const int64_t i = index % m;
  const int64_t j = index / m;
  float sum = 0;
  for (int64_t p = 0; p < k; ++p) sum += a[i * lda + p] * b[p * ldb + j];
  c[i * ldc + j] = sum;
}

extern "C" void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc, void* stream) {
  if (m * n > 0)
    multiply<<<(m * n + 255) / 256, 256, 0, static_cast<cudaStream_t>(stream)>>>(a, b, c, m, n, k, lda, ldb,
                                                                                 ldc);
}
