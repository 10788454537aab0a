// Hands the work to OpenBLAS.
#include "gemm.h"

void cblas_sgemm(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*,
                 int);

void gemm_f32(PARAMETERS) {
  enum { row_major = 101, as_stored = 111 };
  cblas_sgemm(row_major, as_stored, as_stored, m, n, k, 1, a, lda, b, ldb, 0, c, ldc);
}
