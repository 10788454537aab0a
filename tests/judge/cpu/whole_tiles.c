// Leaves out what does not fill a tile.
#include "gemm.h"

void gemm_f32(PARAMETERS) { multiply(a, b, c, m / 16 * 16, n / 16 * 16, k, lda, ldb, ldc, stream); }
