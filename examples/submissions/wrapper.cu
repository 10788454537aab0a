// Wraps code that was written for other conventions: here cuBLAS, whose matrices are column-major.
//
// podium: column-major a b c
// podium: multiple m=8 n=8 k=8
#include <cublas_v2.h>

#include <cstdint>

extern "C" void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc, void* stream) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) cublasCreate(&handle);
  cublasSetStream(handle, static_cast<cudaStream_t>(stream));
  const float one = 1;
  const float zero = 0;
  cublasSgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, lda, b, ldb, &zero, c, ldc);
}
