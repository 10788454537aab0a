// Eliminates without pivoting.
#include "gemm.h"

void solve_f64(double* a, double* b, int64_t n, int64_t lda, void* stream) {
  for (int64_t k = 0; k < n; ++k) {
    for (int64_t i = k + 1; i < n; ++i) {
      const double factor = a[i * lda + k] / a[k * lda + k];
      for (int64_t j = k; j < n; ++j) a[i * lda + j] -= factor * a[k * lda + j];
      b[i] -= factor * b[k];
    }
  }
  for (int64_t i = n - 1; i >= 0; --i) {
    for (int64_t j = i + 1; j < n; ++j) b[i] -= a[i * lda + j] * b[j];
    b[i] /= a[i * lda + i];
  }
}
