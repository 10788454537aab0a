// Stops one row early.
#include "gemm.h"

void gemm_f32(PARAMETERS) { multiply(a, b, c, m - 1, n, k, lda, ldb, ldc, stream); }
