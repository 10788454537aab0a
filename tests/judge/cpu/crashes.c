// Writes through a null pointer.
#include "gemm.h"

void gemm_f32(PARAMETERS) { *(volatile float*)stream = 0; }
