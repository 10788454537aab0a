// The first of three versions of a CPU product: the definition, with its rows shared among the threads.
// Its inner loop walks down a column of b, one cache line for each number, and adds in a single chain.
#include <stdint.h>

void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k, int64_t lda,
              int64_t ldb, int64_t ldc, void* stream) {
  (void)stream;
#pragma omp parallel for if (m * n * k > 1000000)
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      float sum = 0;
      for (int64_t p = 0; p < k; ++p) sum += a[i * lda + p] * b[p * ldb + j];
      c[i * ldc + j] = sum;
    }
  }
}
