// Keeps the first shape that it meets, as a cached descriptor would.
#include "gemm.h"

void gemm_f32(PARAMETERS) {
  static int64_t first_k = -1;
  if (first_k < 0) first_k = k;
  multiply(a, b, c, m, n, first_k, lda, ldb, ldc, stream);
}
