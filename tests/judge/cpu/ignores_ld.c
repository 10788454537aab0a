// Takes the rows of a to be tight.
#include "gemm.h"

void gemm_f32(PARAMETERS) { multiply(a, b, c, m, n, k, k, ldb, ldc, stream); }
