// A block stages 32x32 tiles of A and B in shared memory, so that each element from global memory serves 32
// threads. Every multiply-add still reads shared memory twice, and that is now the limit.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

constexpr int tile = 32;

/// Two blocks fill an SM, so that one multiplies while the other waits for its loads. Consumer cards hold
/// one.
constexpr int blocks_on_an_sm = compiled_arch == 80 || compiled_arch == 90 ? 2 : 1;

/// This thread's share of staging one factor: an element of each tile along k.
template <class T>
struct Stager {
  /// threadIdx.x runs along memory, so that the loads coalesce.
  __device__ Stager(const Factor<T>& factor, Index first_line)
      : line(factor.k_contiguous ? threadIdx.y : threadIdx.x),
        p(factor.k_contiguous ? threadIdx.x : threadIdx.y),
        left(first_line + line < factor.lines ? factor.depth - p : 0),
        next(&factor(first_line + line, p)) {}

  /// Zero beyond the matrix's edge.
  __device__ Sum<T> take(const Factor<T>& factor) {
    const Sum<T> value = left > 0 ? convert<Sum<T>>(*next) : Sum<T>{};
    left -= tile;
    next += tile * factor.k_stride();
    return value;
  }

  int line;
  int p;
  int left;
  const T* next;
};

template <class T>
__global__ void __launch_bounds__(tile* tile, blocks_on_an_sm)
    shared_tiled_kernel(Gemm<T> gemm, unsigned across) {
  // The padding spreads a transposed store over the banks, and keeps a's rows aligned for 16-byte loads.
  __shared__ __align__(16) Sum<T> a[tile][tile + 4];
  __shared__ Sum<T> b[tile][tile + 1];
  const Index top = Index{blockIdx.x / across} * tile;
  const Index left = Index{blockIdx.x % across} * tile;
  Stager<T> from_a(gemm.a, top);
  Stager<T> from_b(gemm.b, left);

  Sum<T> sum{};
  for (int steps = ceil_div(gemm.k(), tile); steps > 0; --steps) {
    // Stage a tile of each factor.
    a[from_a.line][from_a.p] = from_a.take(gemm.a);
    b[from_b.p][from_b.line] = from_b.take(gemm.b);
    __syncthreads();

    // Multiply this thread's row of the one by its column of the other.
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
  if (gemm.k() > INT32_MAX) throw Unsupported("counts k in 32 bits");
  const Index across = ceil_div(gemm.n(), tile);
  const Index blocks = ceil_div(gemm.m(), tile) * across;
  return {.run =
              [=](Workspace /*workspace*/, StreamHandle stream) {
                launch(shared_tiled_kernel<T>, {blocks, {tile, tile}, stream}, gemm,
                       static_cast<unsigned>(across));
              },
          .route = {.name = "shared_tiled", .ceiling = core_ceiling<T>}};
}

#define PODIUM_INSTANTIATE(T) template Plan plan_shared_tiled(const Gemm<T>&);
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
