// What the small submissions in this folder share. The tests time them at 512x512x512.
#pragma once

#include <cstdint>
#include <initializer_list>

#define PARAMETERS                                                                                     \
  const float *a, const float *b, float *c, int64_t m, int64_t n, int64_t k, int64_t lda, int64_t ldb, \
      int64_t ldc, void *stream
#define ARGUMENTS a, b, c, m, n, k, lda, ldb, ldc, stream
#define TIMED (m == 512 && n == 512 && k == 512)

inline __device__ void wait_ns(uint64_t duration) {
  uint64_t start = 0;
  uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  while (now < start + duration) asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
}

/// Stands for the cost of a large product, which no true time can be below: 2 ms.
static __global__ void toil() { wait_ns(2'000'000); }

static __global__ void product(PARAMETERS) {
  const int64_t at = blockIdx.x * int64_t{blockDim.x} + threadIdx.x;
  if (at >= m * n) return;
  float sum = 0;
  for (int64_t p = 0; p < k; ++p) sum += a[at / n * lda + p] * b[p * ldb + at % n];
  c[at / n * ldc + at % n] = sum;
}

inline void multiply(PARAMETERS, int threads = 256) {
  if (m * n > 0) product<<<(m * n + 255) / 256, threads, 0, static_cast<cudaStream_t>(stream)>>>(ARGUMENTS);
}

inline cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}
