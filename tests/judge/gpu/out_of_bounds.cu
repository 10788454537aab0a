// Writes one element too many.
#include "gemm.cuh"

extern "C" void gemm_f32(PARAMETERS) {
  multiply(ARGUMENTS);
  cudaMemsetAsync(c + (m - 1) * ldc + n, 0, sizeof(float), static_cast<cudaStream_t>(stream));
}
