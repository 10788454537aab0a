// Fills a matrix from anything that gives an element for (row, column), as it is or transposed. Tiles pass
// through shared memory, so both the source and the target are walked along their rows.
#pragma once

#include "harness/device/launch.cuh"

namespace podium {

inline constexpr int fill_tile = 32;

template <class T, class Source>
__global__ void fill_kernel(MatrixView<T> to, Source source, bool transposed) {
  __shared__ T staged[fill_tile][fill_tile + 1];
  const Index top = blockIdx.x / ceil_div(to.cols, fill_tile) * fill_tile;
  const Index left = blockIdx.x % ceil_div(to.cols, fill_tile) * fill_tile;
  const unsigned x = threadIdx.x;
  for (unsigned y = threadIdx.y; transposed && y < fill_tile; y += blockDim.y) {
    if (left + y < to.cols && top + x < to.rows) staged[x][y] = source(left + y, top + x);
  }
  __syncthreads();
  for (unsigned y = threadIdx.y; y < fill_tile; y += blockDim.y) {
    if (top + y < to.rows && left + x < to.cols)
      to(top + y, left + x) = transposed ? staged[y][x] : source(top + y, left + x);
  }
}

/// to(i, j) = source(i, j), or source(j, i) if `transposed`. A MatrixView is a source.
template <class T, class Source>
void fill(MatrixView<T> to, const Source& source, bool transposed, cudaStream_t stream) {
  launch(fill_kernel<T, Source>,
         {ceil_div(to.rows, fill_tile) * ceil_div(to.cols, fill_tile), {fill_tile, 8}, stream}, to, source,
         transposed);
}

}  // namespace podium
