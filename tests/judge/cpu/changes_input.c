// Uses an input as scratch memory.
#include "gemm.h"

void gemm_f32(PARAMETERS) {
  multiply(ARGUMENTS);
  if (k > 0) ((float*)b)[0] = 7;
}
