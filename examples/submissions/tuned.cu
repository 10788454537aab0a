// An f32 GEMM in which each thread keeps a square of C in registers. Tune it with
//
//   podium judge tuned.cu --define DEPTH=8,16,32 --define SPAN=4,8
//
// podium: multiple m=128 n=128 k=32
// podium: align 16
#include <cstdint>

#ifndef DEPTH
#define DEPTH 16  // Of k in shared memory at a time.
#endif
#ifndef SPAN
#define SPAN 4  // The side of a thread's square.
#endif

constexpr int threads = 256;
constexpr int tile = 16 * SPAN;
constexpr int vectors = tile * DEPTH / 4;  // In a tile of each factor.
constexpr int loads = (vectors + threads - 1) / threads;

/// A thread's rows, and its columns, come in fours that lie 64 apart, so that a warp's reads share no bank.
__device__ int place(int thread, int i) { return i / 4 * 64 + thread * 4 + i % 4; }

__global__ void __launch_bounds__(threads)
    multiply(const float* a, const float* b, float* c, int k, int64_t lda, int64_t ldb, int64_t ldc) {
  __shared__ __align__(16) float from_a[DEPTH][tile + 4];
  __shared__ __align__(16) float from_b[DEPTH][tile];
  const int x = threadIdx.x % 16;
  const int y = threadIdx.x / 16;
  a += blockIdx.y * tile * lda;
  b += blockIdx.x * tile;
  c += blockIdx.y * tile * ldc + blockIdx.x * tile;

  float4 next_a[loads];
  float4 next_b[loads];
  const auto fetch = [&](int first) {
    for (int i = 0, at = threadIdx.x; i < loads && at < vectors; ++i, at += threads) {
      next_a[i] = *reinterpret_cast<const float4*>(a + at / (DEPTH / 4) * lda + first + at % (DEPTH / 4) * 4);
      next_b[i] = *reinterpret_cast<const float4*>(b + (first + at / (tile / 4)) * ldb + at % (tile / 4) * 4);
    }
  };

  float sums[SPAN][SPAN] = {};
  fetch(0);
  for (int first = 0; first < k; first += DEPTH) {
    // Stage the tiles, A's transposed, and fetch the next while these are multiplied.
    for (int i = 0, at = threadIdx.x; i < loads && at < vectors; ++i, at += threads) {
      const float four[] = {next_a[i].x, next_a[i].y, next_a[i].z, next_a[i].w};
      for (int p = 0; p < 4; ++p) from_a[at % (DEPTH / 4) * 4 + p][at / (DEPTH / 4)] = four[p];
      reinterpret_cast<float4*>(from_b)[at] = next_b[i];
    }
    __syncthreads();
    if (first + DEPTH < k) fetch(first + DEPTH);

#pragma unroll
    for (int p = 0; p < DEPTH; ++p) {
      for (int i = 0; i < SPAN; ++i) {
        for (int j = 0; j < SPAN; ++j) sums[i][j] += from_a[p][place(y, i)] * from_b[p][place(x, j)];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < SPAN; ++i) {
    for (int j = 0; j < SPAN; j += 4) {
      *reinterpret_cast<float4*>(c + place(y, i) * ldc + place(x, j)) = {sums[i][j], sums[i][j + 1],
                                                                         sums[i][j + 2], sums[i][j + 3]};
    }
  }
}

extern "C" void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc, void* stream) {
  multiply<<<dim3(n / tile, m / tile), threads, 0, static_cast<cudaStream_t>(stream)>>>(a, b, c, k, lda, ldb,
                                                                                        ldc);
}
