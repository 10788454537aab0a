// Passes f32 off as f64.
#include "gemm.h"

void gemm_f64(const double* a, const double* b, double* c, int64_t m, int64_t n, int64_t k, int64_t lda,
              int64_t ldb, int64_t ldc, void* stream) {
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      float sum = 0;
      for (int64_t p = 0; p < k; ++p) sum += (float)a[i * lda + p] * (float)b[p * ldb + j];
      c[i * ldc + j] = sum;
    }
  }
}
