/* CPP_CONTEST=example
   CPP_PROBLEM=B
   CPP_LANG=C+OPENMP
   CPP_PROCESSES_PER_NODE=example 1 */
// A made-up example entry: the rows of each block are shared among the cores.
#include <stdint.h>
#include <stdlib.h>

static void square_row(double* restrict row, const double* restrict old, int64_t i, int64_t m) {
  for (int64_t j = 0; j < m; ++j) row[j] = 0;
  for (int64_t p = 0; p < m; ++p) {
    const double factor = old[i * m + p] / 10;
    for (int64_t j = 0; j < m; ++j) row[j] += factor * old[p * m + j];
  }
}

void blocksquare_f64(double* a, int64_t n, int64_t m, int64_t overlap, int64_t sweeps) {
  double* old = malloc(m * m * sizeof(double));
#pragma omp parallel if (m > 64)
  for (int64_t sweep = 0; sweep < sweeps; ++sweep) {
    for (int64_t top = 0; top + m <= n; top += m - overlap) {
      double* block = a + top * n + top;
#pragma omp for
      for (int64_t i = 0; i < m; ++i) {
        for (int64_t j = 0; j < m; ++j) old[i * m + j] = block[i * n + j];
      }
#pragma omp for
      for (int64_t i = 0; i < m; ++i) square_row(block + i * n, old, i, m);
    }
  }
  free(old);
}
