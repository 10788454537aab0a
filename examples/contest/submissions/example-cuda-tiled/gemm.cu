// A made-up example entry. The ledger keeps the header with it.
#include "tiles.cuh"

extern "C" void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc, void* stream) {
  multiply(a, b, c, m, n, k, lda, ldb, ldc, 1.0F, static_cast<cudaStream_t>(stream));
}
