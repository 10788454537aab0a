// podium: multiple m=ROWS n=16*VECTORS
//
// register_tiles.c without its edges, and with its three numbers left to the tuner: docs/tuning.md.
#include <stdint.h>
#include <string.h>

#ifndef ROWS
#define ROWS 2
#endif
#ifndef VECTORS
#define VECTORS 1
#endif
#ifndef DEPTH
#define DEPTH 32
#endif

typedef float Vector __attribute__((vector_size(64), aligned(4)));

// Adds a·panel to a tile of c that is ROWS high and VECTORS wide.
static void update_tile(const float* a, int64_t lda, Vector (*panel)[VECTORS], int64_t steps, float* c,
                        int64_t ldc) {
  Vector sums[ROWS][VECTORS] = {0};
  for (int64_t p = 0; p < steps; ++p) {
    for (int i = 0; i < ROWS; ++i) {
      for (int j = 0; j < VECTORS; ++j) sums[i][j] += a[i * lda + p] * panel[p][j];
    }
  }
  for (int i = 0; i < ROWS; ++i) {
    for (int j = 0; j < VECTORS; ++j) ((Vector*)(c + i * ldc))[j] += sums[i][j];
  }
}

void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k, int64_t lda,
              int64_t ldb, int64_t ldc, void* stream) {
  (void)stream;
  _Alignas(64) Vector panel[DEPTH][VECTORS];
  for (int64_t i = 0; i < m; ++i) memset(c + i * ldc, 0, n * sizeof(float));
  for (int64_t left = 0; left < n; left += (int64_t)16 * VECTORS) {
    for (int64_t first = 0; first < k; first += DEPTH) {
      const int64_t steps = k - first < DEPTH ? k - first : DEPTH;
      for (int64_t p = 0; p < steps; ++p) memcpy(panel[p], b + (first + p) * ldb + left, sizeof panel[p]);
      for (int64_t i = 0; i < m; i += ROWS)
        update_tile(a + i * lda + first, lda, panel, steps, c + i * ldc + left, ldc);
    }
  }
}
