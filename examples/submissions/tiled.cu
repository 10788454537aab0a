// A kernel to tune: each block stages tiles of a and b in shared memory, and each thread sums ROWS elements
// of c.
//
//   podium run gemm --size 2048 --variants cublas --with tiled.cu --define TILE=16,32 --define ROWS=1,4,8
#include <cstdint>

#ifndef TILE
#define TILE 32
#endif
#ifndef ROWS
#define ROWS 4
#endif
static_assert(TILE % ROWS == 0);

__global__ void tiled(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k, int64_t lda,
                      int64_t ldb, int64_t ldc) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];
  const int64_t tiles_across = (n + TILE - 1) / TILE;
  const int64_t top = blockIdx.x / tiles_across * TILE;
  const int64_t j = blockIdx.x % tiles_across * TILE + threadIdx.x;
  const int first = threadIdx.y * ROWS;
  float sums[ROWS] = {};

  for (int64_t p = 0; p < k; p += TILE) {
    for (int r = first; r < first + ROWS; ++r) {
      a_tile[r][threadIdx.x] = top + r < m && p + threadIdx.x < k ? a[(top + r) * lda + p + threadIdx.x] : 0;
      b_tile[r][threadIdx.x] = p + r < k && j < n ? b[(p + r) * ldb + j] : 0;
    }
    __syncthreads();
    for (int q = 0; q < TILE; ++q) {
      for (int r = 0; r < ROWS; ++r) sums[r] += a_tile[first + r][q] * b_tile[q][threadIdx.x];
    }
    __syncthreads();
  }

  for (int r = 0; r < ROWS; ++r) {
    if (top + first + r < m && j < n) c[(top + first + r) * ldc + j] = sums[r];
  }
}

extern "C" void gemm_f32(const float* a, const float* b, float* c, int64_t m, int64_t n, int64_t k,
                         int64_t lda, int64_t ldb, int64_t ldc, void* stream) {
  const unsigned tiles = ((m + TILE - 1) / TILE) * ((n + TILE - 1) / TILE);
  tiled<<<tiles, dim3(TILE, TILE / ROWS), 0, static_cast<cudaStream_t>(stream)>>>(a, b, c, m, n, k, lda, ldb,
                                                                                  ldc);
}
