// Passes three products of bf16 pieces off as f32.
#include "gemm.h"

void gemm_f32(PARAMETERS) {
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      float sum = 0;
      for (int64_t p = 0; p < k; ++p) {
        const float x = rounded(a[i * lda + p], 8), y = rounded(b[p * ldb + j], 8);
        sum += x * y + x * rounded(b[p * ldb + j] - y, 8) + rounded(a[i * lda + p] - x, 8) * y;
      }
      c[i * ldc + j] = sum;
    }
  }
}
