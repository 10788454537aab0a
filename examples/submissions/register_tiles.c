// The third version: a tile of c, six rows by two vectors, stays in registers while a panel of b streams
// past. Twelve multiply-adds now need eight loads and no store, and the panel is contiguous and in the cache.
#include <stdint.h>
#include <string.h>

#ifdef __AVX512F__
#define LANES 16
#else
#define LANES 8
#endif

enum { rows = 6, columns = 2 * LANES, depth = 256, band = 16 * rows };
typedef float Vector __attribute__((vector_size(LANES * sizeof(float))));

static int64_t least(int64_t x, int64_t y) { return x < y ? x : y; }

// Adds a·panel to a tile of c that is `height` by `width`. Rows beyond the edge repeat the last, unstored.
static void update_tile(const float* a, int64_t lda, const Vector* panel, int64_t steps, float* c,
                        int64_t ldc, int64_t height, int64_t width) {
  Vector sums[rows][2] = {0};
  for (int64_t p = 0; p < steps; ++p) {
    for (int i = 0; i < rows; ++i) {
      const float factor = a[least(i, height - 1) * lda + p];
      sums[i][0] += factor * panel[2 * p];
      sums[i][1] += factor * panel[2 * p + 1];
    }
  }
  float tile[rows][columns];
  memcpy(tile, sums, sizeof tile);
  for (int64_t i = 0; i < height; ++i) {
    for (int64_t j = 0; j < width; ++j) c[i * ldc + j] += tile[i][j];
  }
}

void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k, int64_t lda,
              int64_t ldb, int64_t ldc, void* stream) {
  (void)stream;
  // A thread takes a block of c that is one band high and one panel wide.
#pragma omp parallel for collapse(2) if (m * n * k > 1000000)
  for (int64_t top = 0; top < m; top += band) {
    for (int64_t left = 0; left < n; left += columns) {
      const int64_t bottom = least(top + band, m);
      const int64_t width = least(columns, n - left);
      for (int64_t i = top; i < bottom; ++i) memset(c + i * ldc + left, 0, width * sizeof(float));

      Vector panel[2 * depth];
      if (width < columns) memset(panel, 0, sizeof panel);
      for (int64_t first = 0; first < k; first += depth) {
        const int64_t steps = least(depth, k - first);
        for (int64_t p = 0; p < steps; ++p)
          memcpy(&panel[2 * p], b + (first + p) * ldb + left, width * sizeof(float));
        for (int64_t i = top; i < bottom; i += rows)
          update_tile(a + i * lda + first, lda, panel, steps, c + i * ldc + left, ldc,
                      least(rows, bottom - i), width);
      }
    }
  }
}
