// A block stages 32x32 tiles of A and B in shared memory, so that each element from global memory serves 32
// threads. Every multiply-add still reads shared memory twice, and that is now the limit.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

constexpr int tile = 32;

/// The element of a tile that this thread stages. threadIdx.x runs along memory, so that the loads coalesce.
template <class T>
__device__ Sum<T> staged_element(const Factor<T>& factor, Index first_line, Index first_p, int& line,
                                 int& p) {
  line = static_cast<int>(factor.k_contiguous ? threadIdx.y : threadIdx.x);
  p = static_cast<int>(factor.k_contiguous ? threadIdx.x : threadIdx.y);
  const bool inside = first_line + line < factor.lines && first_p + p < factor.depth;
  return inside ? convert<Sum<T>>(factor(first_line + line, first_p + p)) : Sum<T>{};
}

template <class T>
__global__ void __launch_bounds__(tile* tile) shared_tiled_kernel(Gemm<T> gemm) {
  __shared__ __align__(16) Sum<T> a[tile]
                                   [tile + 4];  // The padding spreads a transposed store over the banks.
  __shared__ Sum<T> b[tile][tile + 1];
  const Index tile_cols = ceil_div(gemm.n(), tile);
  const Index top = blockIdx.x / tile_cols * tile;
  const Index left = blockIdx.x % tile_cols * tile;

  Sum<T> sum{};
  for (Index first_p = 0; first_p < gemm.k(); first_p += tile) {
    int line = 0;
    int p = 0;
    const Sum<T> from_a = staged_element(gemm.a, top, first_p, line, p);
    a[line][p] = from_a;
    const Sum<T> from_b = staged_element(gemm.b, left, first_p, line, p);
    b[p][line] = from_b;
    __syncthreads();
#pragma unroll
    for (int q = 0; q < tile; ++q) sum = multiply_add(a[threadIdx.y][q], b[q][threadIdx.x], sum);
    __syncthreads();
  }
  const Index i = top + threadIdx.y;
  const Index j = left + threadIdx.x;
  if (i < gemm.m() && j < gemm.n()) gemm.store(i, j, sum);
}

const Register<Variant> registration({
    .problem = "gemm",
    .name = "shared_tiled",
    .summary = "32x32 tiles in shared memory",
    .rung = 12,
    .planners = gemm_planners(FloatTypes{}, [](const auto& gemm) { return plan_shared_tiled(gemm); }),
});

}  // namespace

template <class T>
Plan plan_shared_tiled(const Gemm<T>& gemm) {
  const Index blocks = ceil_div(gemm.m(), tile) * ceil_div(gemm.n(), tile);
  return {.run =
              [=](Workspace /*workspace*/, StreamHandle stream) {
                launch(shared_tiled_kernel<T>, {blocks, {tile, tile}, stream}, gemm);
              },
          .route = {.name = "shared_tiled", .ceiling = core_ceiling<T>}};
}

#define PODIUM_INSTANTIATE(T) template Plan plan_shared_tiled(const Gemm<T>&);
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
