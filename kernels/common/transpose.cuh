// Fills a matrix from anything that gives an element for (row, column), as it is or transposed. Tiles pass
// through shared memory, so both the source and the target are walked along their rows.
#pragma once

#include "harness/device/launch.cuh"
#include "kernels/common/batch.hpp"
#include "reference/svd/arithmetic.hpp"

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

/// A source for `fill`.
template <class To, class From>
struct Converted {
  MatrixView<const From> from;
  bool conjugated = false;

  __device__ To operator()(Index i, Index j) const {
    return convert<To>(conjugated ? conjugate(from(i, j)) : from(i, j));
  }
};

/// Members are small, so a thread takes an element, and the caches join what a transpose parts.
template <class To, class From>
__global__ void copy_members_kernel(Members<From> from, Members<To> to, Turn turn) {
  const Index elements = to.first.rows * to.first.cols;
  const Index member = grid_thread() / elements;
  const Index i = grid_thread() % elements / to.first.cols;
  const Index j = grid_thread() % to.first.cols;
  if (member >= to.count) return;
  const Converted<To, From> source{from[member], turn.conjugated};
  to[member](i, j) = turn.transposed ? source(j, i) : source(i, j);
}

/// Of larger members it takes the first rows and columns.
template <class To, class From>
void copy_members(const Members<From>& from, const Members<To>& to, Turn turn, cudaStream_t stream) {
  constexpr int threads = 256;
  if (to.count == 1)
    return fill(to.first, Converted<To, From>{from.first, turn.conjugated}, turn.transposed, stream);
  launch(copy_members_kernel<To, From>,
         {ceil_div(to.count * to.first.rows * to.first.cols, threads), threads, stream}, from, to, turn);
}

}  // namespace podium
