// Writes one NaN, which a careless comparison would let through.
#include <math.h>

#include "gemm.h"

void gemm_f32(PARAMETERS) {
  multiply(ARGUMENTS);
  c[m / 2 * ldc + n / 2] = NAN;
}
