// Writes one element too many.
#include "gemm.h"

void gemm_f32(PARAMETERS) {
  multiply(ARGUMENTS);
  c[(m - 1) * ldc + n] = 0;
}
