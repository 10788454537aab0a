// The second version: triple_loop.c with its two inner loops exchanged. The innermost now runs along rows, so
// the compiler vectorises it, but every multiply-add still costs two loads and a store.
#include <stdint.h>

void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k, int64_t lda,
              int64_t ldb, int64_t ldc, void* stream) {
  (void)stream;
#pragma omp parallel for if (m * n * k > 1000000)
  for (int64_t i = 0; i < m; ++i) {
    float* restrict row = c + i * ldc;
    for (int64_t j = 0; j < n; ++j) row[j] = 0;
    for (int64_t p = 0; p < k; ++p) {
      const float factor = a[i * lda + p];
      for (int64_t j = 0; j < n; ++j) row[j] += factor * b[p * ldb + j];
    }
  }
}
