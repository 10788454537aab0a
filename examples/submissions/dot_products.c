// A CPU submission that wants b by columns, so that each element of c is a contiguous dot product.
//
// podium: column-major b
#include <stdint.h>

void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k, int64_t lda,
              int64_t ldb, int64_t ldc, void* stream) {
  (void)stream;
#pragma omp parallel for if (m * n * k > 10000000)
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int64_t p = 0; p < k; ++p) sum += a[i * lda + p] * b[j * ldb + p];
      c[i * ldc + j] = sum;
    }
  }
}
