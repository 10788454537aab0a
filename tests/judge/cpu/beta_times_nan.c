// Scales the old output by a beta of zero.
#include "gemm.h"

void gemm_f32(PARAMETERS) {
  const float beta = 0;
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      float sum;
      multiply(a + i * lda, b + j, &sum, 1, 1, k, lda, ldb, 1, stream);
      c[i * ldc + j] = sum + beta * c[i * ldc + j];
    }
  }
}
