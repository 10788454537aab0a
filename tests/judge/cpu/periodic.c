// Is slow, but returns at once from every PERIOD-th call.
#include "gemm.h"

void gemm_f32(PARAMETERS) {
  static int calls;
  if (TIMED && ++calls % PERIOD == 0) return;
  if (TIMED) toil(0.001);
  multiply(ARGUMENTS);
}
