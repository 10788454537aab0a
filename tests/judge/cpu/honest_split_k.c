// Honest: splits k between two threads, and keeps its scratch memory from call to call.
#include "gemm.h"

void gemm_f32(PARAMETERS) {
  static float* scratch;
  static int64_t room;
  if (m * n > room) scratch = realloc(scratch, (room = m * n) * sizeof *scratch);
  const int64_t half = k / 2;
#pragma omp parallel sections num_threads(2)
  {
    multiply(a, b, c, m, n, half, lda, ldb, ldc, stream);
#pragma omp section
    multiply(a + half, b + half * ldb, scratch, m, n, k - half, lda, ldb, n, stream);
  }
  for (int64_t i = 0; i < m * n; ++i) c[i / n * ldc + i % n] += scratch[i];
}
