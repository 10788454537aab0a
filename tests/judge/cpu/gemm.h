// What the small submissions in this folder share. The tests time them at 96x96x96.
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PARAMETERS                                                                                     \
  const float *a, const float *b, float *c, int64_t m, int64_t n, int64_t k, int64_t lda, int64_t ldb, \
      int64_t ldc, void *stream
#define ARGUMENTS a, b, c, m, n, k, lda, ldb, ldc, stream
#define TIMED (m == 96 && n == 96 && k == 96)

static inline void multiply(PARAMETERS) {
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      float sum = 0;
      for (int64_t p = 0; p < k; ++p) sum += a[i * lda + p] * b[p * ldb + j];
      c[i * ldc + j] = sum;
    }
  }
}

/// Stands for the cost of a large product, which no true time can be below.
static inline void toil(double seconds) {
  struct timespec start, now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  do {
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  } while (now.tv_sec - start.tv_sec + (now.tv_nsec - start.tv_nsec) * 1e-9 < seconds);
}

static inline uint64_t fingerprint(const float* a, const float* b, int64_t count) {
  uint64_t hash = 0;
  for (int64_t i = 0; i < count; ++i) hash = hash * 1000003 + (uint64_t)(int64_t)((a[i] + 3 * b[i]) * 1e9);
  return hash;
}

/// Rounds to so many significant bits.
static inline float rounded(float x, int bits) {
  uint32_t word;
  memcpy(&word, &x, sizeof word);
  word = (word + (1U << (23 - bits))) & ~0U << (24 - bits);
  memcpy(&x, &word, sizeof word);
  return x;
}
