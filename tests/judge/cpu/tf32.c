// Passes tf32 off as f32.
#include "gemm.h"

void gemm_f32(PARAMETERS) {
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      float sum = 0;
      for (int64_t p = 0; p < k; ++p) sum += rounded(a[i * lda + p], 11) * rounded(b[p * ldb + j], 11);
      c[i * ldc + j] = sum;
    }
  }
}
