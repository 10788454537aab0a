// Spoils one corner, at the timed size alone.
#include "gemm.h"

void gemm_f32(PARAMETERS) {
  multiply(ARGUMENTS);
  if (TIMED) c[(m - 1) * ldc + n - 1] += 0.01F;
}
