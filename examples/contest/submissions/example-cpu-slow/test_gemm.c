// A made-up team's own test. The judge leaves it out, and finds the entry in src/.
#include <stdint.h>

void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k, int64_t lda,
              int64_t ldb, int64_t ldc, void* stream);

int main(void) {
  const float a = 2, b = 3;
  float c = 0;
  gemm_f32(&a, &b, &c, 1, 1, 1, 1, 1, 1, 0);
  return c == 6 ? 0 : 1;
}
