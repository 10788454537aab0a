// Tensor cores through the portable wmma interface: the tiling of `register_tiled`, but with a warp
// multiplying 16x16 fragments where a thread multiplied numbers. Every operand passes through registers
// twice, on its way to shared memory and back, and that traffic is the limit.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "kernels/common/shuffle.cuh"
#include "kernels/common/tile_fetcher.cuh"
#include "kernels/common/wmma_types.cuh"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

namespace wmma = nvcuda::wmma;

constexpr int threads = 256;
constexpr int tile = 128;
constexpr int warp_m = 4;  // A warp's fragments: the block has 2 by 4 warps.
constexpr int warp_n = 2;

/// One factor's tile in shared memory, laid out as in global memory.
template <class T, bool k_contiguous>
struct SharedTile {
  static constexpr int depth = 64 / sizeof(T);
  static constexpr int pitch = k_contiguous ? depth + Vector<T>::size : tile + 8;

  __device__ auto* at(int line, int p) const {
    return reinterpret_cast<const typename Wmma<T>::Stored*>(
        data + (k_contiguous ? line * pitch + p : p * pitch + line));
  }

  alignas(32) T data[(k_contiguous ? tile : depth) * pitch];
};

template <class T, bool a_k_contiguous, bool b_k_contiguous>
__global__ void __launch_bounds__(threads) wmma_kernel(Gemm<T> gemm, TileOrder order) {
  if constexpr (Wmma<T>::compiled) {
    using ATile = SharedTile<T, a_k_contiguous>;
    using BTile = SharedTile<T, b_k_contiguous>;
    using ALayout = std::conditional_t<a_k_contiguous, wmma::row_major, wmma::col_major>;
    using BLayout = std::conditional_t<b_k_contiguous, wmma::col_major, wmma::row_major>;
    constexpr int depth = ATile::depth;
    __shared__ ATile a_tile;
    __shared__ BTile b_tile;
    __shared__ __align__(32) float finished[threads / 32][16 * 16];

    const TilePosition at = order.at(static_cast<int>(blockIdx.x));
    const int row = warp_index() / 4 * 16 * warp_m;
    const int col = warp_index() % 4 * 16 * warp_n;
    TileFetcher<T, tile, depth, threads, a_k_contiguous> a_fetcher(gemm.a, Index{at.row} * tile);
    TileFetcher<T, tile, depth, threads, b_k_contiguous> b_fetcher(gemm.b, Index{at.col} * tile);
    typename Wmma<T>::template Fragment<wmma::accumulator, void, float> sums[warp_m][warp_n];
#pragma unroll
    for (int f = 0; f < warp_m * warp_n; ++f) wmma::fill_fragment(sums[f / warp_n][f % warp_n], 0);

    // The next tiles travel from global memory while these are multiplied.
    a_fetcher.fetch(static_cast<int>(gemm.k()));
    b_fetcher.fetch(static_cast<int>(gemm.k()));
    for (int depth_left = static_cast<int>(gemm.k()); depth_left > 0; depth_left -= depth) {
      a_fetcher.store(a_tile.data, ATile::pitch);
      b_fetcher.store(b_tile.data, BTile::pitch);
      __syncthreads();
      a_fetcher.fetch(depth_left - depth);
      b_fetcher.fetch(depth_left - depth);
#pragma unroll
      for (int p = 0; p < depth; p += Wmma<T>::k) {
        typename Wmma<T>::template Fragment<wmma::matrix_a, ALayout> a;
        typename Wmma<T>::template Fragment<wmma::matrix_b, BLayout> b[warp_n];
#pragma unroll
        for (int j = 0; j < warp_n; ++j)
          wmma::load_matrix_sync(b[j], b_tile.at(col + 16 * j, p), BTile::pitch);
#pragma unroll
        for (int i = 0; i < warp_m; ++i) {
          wmma::load_matrix_sync(a, a_tile.at(row + 16 * i, p), ATile::pitch);
#pragma unroll
          for (int j = 0; j < warp_n; ++j) wmma::mma_sync(sums[i][j], a, b[j], sums[i][j]);
        }
      }
      __syncthreads();
    }

    // A fragment does not tell where its values belong, so each passes through shared memory.
#pragma unroll
    for (int f = 0; f < warp_m * warp_n; ++f) {
      wmma::store_matrix_sync(finished[warp_index()], sums[f / warp_n][f % warp_n], 16, wmma::mem_row_major);
      __syncwarp();
#pragma unroll 1
      for (int e = lane_index(); e < 16 * 16; e += 32) {
        const Index i = Index{at.row} * tile + row + f / warp_n * 16 + e / 16;
        const Index j = Index{at.col} * tile + col + f % warp_n * 16 + e % 16;
        if (i < gemm.m() && j < gemm.n()) gemm.store(i, j, finished[warp_index()][e]);
      }
      __syncwarp();
    }
  }
}

const Register<Variant> registration({
    .problem = "gemm",
    .name = "wmma",
    .summary = "tensor cores through the portable wmma interface",
    .rung = 15,
    .planners = gemm_planners(NarrowTypes{}, [](const auto& gemm) { return plan_wmma(gemm); }),
});

}  // namespace

template <class T>
Plan plan_wmma(const Gemm<T>& gemm) {
  if (card().arch < Wmma<T>::min_arch)
    throw Unsupported("tensor cores take this type from compute capability 8.0 on");
  const TileOrder order(ceil_div(gemm.m(), tile), ceil_div(gemm.n(), tile));
  return {.run =
              [=](Workspace /*workspace*/, StreamHandle stream) {
                with_layouts(gemm, [&](auto a, auto b) {
                  launch(wmma_kernel<T, a, b>, {order.count, threads, stream}, gemm, order);
                });
              },
          .route = {"wmma", tensor_ceiling<T>}};
}

#define PODIUM_INSTANTIATE(T) template Plan plan_wmma(const Gemm<T>&);
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
