// Writes through a null pointer.
#include "gemm.cuh"

extern "C" void gemm_f32(PARAMETERS) { multiply(a, b, nullptr, m, n, k, lda, ldb, ldc, stream); }
