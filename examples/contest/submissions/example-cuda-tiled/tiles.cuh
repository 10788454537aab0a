// Part of two made-up example entries: c = scale·a·b, with tiles in shared memory.
#pragma once

#include <cstdint>

constexpr int tile = 16;

template <class T>
__global__ void multiply_tiles(const T* a, const T* b, T* c, int64_t m, int64_t n, int64_t k, int64_t lda,
                               int64_t ldb, int64_t ldc, T scale) {
  __shared__ T left[tile][tile];
  __shared__ T right[tile][tile];
  const int64_t across = (n + tile - 1) / tile;
  const int64_t i = blockIdx.x / across * tile + threadIdx.y;
  const int64_t j = blockIdx.x % across * tile + threadIdx.x;
  T sum = 0;
  for (int64_t p = 0; p < k; p += tile) {
    left[threadIdx.y][threadIdx.x] = i < m && p + threadIdx.x < k ? a[i * lda + p + threadIdx.x] : 0;
    right[threadIdx.y][threadIdx.x] = j < n && p + threadIdx.y < k ? b[(p + threadIdx.y) * ldb + j] : 0;
    __syncthreads();
    for (int q = 0; q < tile; ++q) sum += left[threadIdx.y][q] * right[q][threadIdx.x];
    __syncthreads();
  }
  if (i < m && j < n) c[i * ldc + j] = scale * sum;
}

template <class T>
void multiply(const T* a, const T* b, T* c, int64_t m, int64_t n, int64_t k, int64_t lda, int64_t ldb,
              int64_t ldc, T scale, cudaStream_t stream) {
  const int64_t blocks = (m + tile - 1) / tile * ((n + tile - 1) / tile);
  if (blocks > 0)
    multiply_tiles<<<blocks, dim3(tile, tile), 0, stream>>>(a, b, c, m, n, k, lda, ldb, ldc, scale);
}
