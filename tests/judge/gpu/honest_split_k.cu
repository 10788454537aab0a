// Honest: splits k, keeps scratch memory, uses the default stream and synchronises the device.
//
// podium: reads c
#include "gemm.cuh"

static __global__ void accumulate(const float* part, float* c, int64_t m, int64_t n, int64_t ldc) {
  const int64_t at = blockIdx.x * int64_t{blockDim.x} + threadIdx.x;
  if (at < m * n) c[at / n * ldc + at % n] += part[at];
}

extern "C" void gemm_f32(PARAMETERS) {
  static float* scratch = nullptr;
  static int64_t room = 0;
  if (m * n > room) {
    cudaFree(scratch);
    cudaMalloc(&scratch, (room = m * n) * sizeof(float));
  }
  for (const int64_t part : {0, 1}) {
    const int64_t first = part * (k / 2);
    multiply(a + first, b + first * ldb, scratch, m, n, part == 0 ? k / 2 : k - first, lda, ldb, n, nullptr);
    accumulate<<<(m * n + 255) / 256, 256>>>(scratch, c, m, n, ldc);
  }
  cudaDeviceSynchronize();
}
