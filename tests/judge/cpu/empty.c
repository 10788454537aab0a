// Does nothing.
#include "gemm.h"

void gemm_f32(PARAMETERS) {}
