// A made-up example entry that is wrong on purpose: its grid rounds down, and misses the last elements.
#include <cstdint>

__global__ void multiply(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc) {
  const int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int64_t i = index / n;
  const int64_t j = index % n;
  if (i >= m) return;
  float sum = 0;
  for (int64_t p = 0; p < k; ++p) sum += a[i * lda + p] * b[p * ldb + j];
  c[i * ldc + j] = sum;
}

extern "C" void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc, void* stream) {
  const int64_t blocks = m * n / 256;
  if (blocks > 0)
    multiply<<<blocks, 256, 0, static_cast<cudaStream_t>(stream)>>>(a, b, c, m, n, k, lda, ldb, ldc);
}
