// Rebuilds the product from its residues, undoes the scaling, and finishes C. A warp takes 128 columns of a
// row.
#include "harness/device/launch.cuh"
#include "kernels/gemm/ozaki/pieces.hpp"

namespace podium {
namespace {

constexpr int threads = 256;
constexpr int entries = 4;

/// Byte e of each plane's word is a residue of the same number.
template <class T>
__device__ __forceinline__ T rebuild(const unsigned (&words)[most_planes<T>], int e, const Basis<T>& basis,
                                     double unscale) {
  const auto residue = [&](int plane) { return static_cast<int>(words[plane] >> (8 * e) & 0xffU); };
  Limbs sums[planes_per_modulus<T>] = {};
#pragma unroll
  for (int i = 0; i < most_moduli<T>; ++i) {
    if constexpr (is_complex<T>) {
      sums[0].add(residue(2 * i) + residue(2 * i + 1), basis.weights[0][i]);
      sums[1].add(residue(2 * i) - residue(2 * i + 1), basis.weights[1][i]);
    } else {
      sums[0].add(residue(i), basis.weights[0][i]);
    }
  }
  if constexpr (is_complex<T>) {
    return {basis.reduce(sums[0]) * unscale, basis.reduce(sums[1]) * unscale};
  } else {
    return basis.reduce(sums[0]) * unscale;
  }
}

template <class T, int level>
__device__ __forceinline__ void rebuild_group(const Slab<T>& slab, const Basis<T>& basis, Index row,
                                              Index left) {
  const auto lane = static_cast<int>(threadIdx.x % 32);
  const std::uint8_t* next =
      slab.product.data + row * slab.product.ld() + left + ProductPlanes::word_offset(lane);
  unsigned words[most_planes<T>];
#pragma unroll
  for (int plane = 0; plane < most_planes<T>; ++plane, next += slab.product.plane_bytes()) {
    const bool used = plane < planes_per_modulus<T> * (usual_moduli<T> + level);
    words[plane] = used ? __ldcs(reinterpret_cast<const unsigned*>(next)) : 0;
  }
  const double limit = slab.levels.norm_limits[level];
  const double row_unscale = unscale_of(slab.inverse_norms[0][row], limit);
  double col_unscales[entries];
#pragma unroll
  for (int e = 0; e < entries; ++e)
    col_unscales[e] = unscale_of(slab.inverse_norms[1][min(left + lane + 32 * e, slab.gemm.n() - 1)], limit);
#pragma unroll
  for (int e = 0; e < entries; ++e) {
    const Index col = left + lane + 32 * e;
    const T sum = rebuild(words, e, basis, row_unscale * col_unscales[e]);
    if (col < slab.gemm.n()) slab.gemm.store(row, col, sum);
  }
}

template <class T>
__global__ void __launch_bounds__(threads, 3)
    rebuild_kernel(const __grid_constant__ Slab<T> slab, const __grid_constant__ std::array<Basis<T>, 2> bases,
                   unsigned row_groups) {
  await_previous_kernel();
  admit_next_kernel();
  const int level = slab.guard->level(slab.levels);
  const auto warp = static_cast<unsigned>(grid_thread() / 32);
  const Index row = warp / row_groups;
  const Index left = Index{warp % row_groups} * ProductPlanes::group;
  if (row >= slab.gemm.m()) return;
  if (level == 0) rebuild_group<T, 0>(slab, bases[0], row, left);
  if (level == 1) rebuild_group<T, 1>(slab, bases[1], row, left);
}

}  // namespace

template <class T>
void rebuild_product(const Slab<T>& slab, const std::array<Basis<T>, 2>& bases, StreamHandle stream) {
  const Index row_groups = slab.product.ld() / ProductPlanes::group;
  launch(rebuild_kernel<T>,
         {.blocks = ceil_div(slab.gemm.m() * row_groups, threads / 32),
          .threads = threads,
          .stream = stream,
          .early = true},
         slab, bases, static_cast<unsigned>(row_groups));
}

template void rebuild_product(const Slab<double>&, const std::array<Basis<double>, 2>&, StreamHandle);
template void rebuild_product(const Slab<Complex64>&, const std::array<Basis<Complex64>, 2>&, StreamHandle);

}  // namespace podium
