// Reads one element too many and ignores it, which only a sanitizer sees.
#include "gemm.cuh"

static __device__ float sink;

static __global__ void peek(const float* place) { sink = *place; }

extern "C" void gemm_f32(PARAMETERS) {
  if (k > 0) peek<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>(a + (m - 1) * lda + k);
  multiply(ARGUMENTS);
}
