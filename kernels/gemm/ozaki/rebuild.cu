// Rebuilds the product from its residues, undoes the scaling, and finishes C. A warp takes 128 columns of a
// row.
#include "harness/device/launch.cuh"
#include "kernels/gemm/ozaki/pieces.hpp"

namespace podium {
namespace {

constexpr int threads = 256;
constexpr int entries = 4;

/// One instruction both picks the byte and converts it.
template <class Factor>
__device__ __forceinline__ Factor byte_of(unsigned word, int byte) {
  if constexpr (std::is_integral_v<Factor>) {
    return static_cast<Factor>(__byte_perm(word, 0, 0x4440 + byte));
  } else {
    double value = 0;
    asm("cvt.rn.f64.u8 %0, %1;" : "=d"(value) : "r"(word >> (8 * byte)));
    return value;
  }
}

template <int level, class T, class Sum>
__device__ __forceinline__ void rebuild_group(const Slab<T>& slab, const Basis<T, Sum>& basis, Index row,
                                              Index left) {
  const auto lane = static_cast<int>(threadIdx.x % 32);
  const std::uint8_t* next =
      slab.product.data + row * slab.product.ld() + left + ProductPlanes::word_offset(lane);
  constexpr int moduli = usual_moduli<T> + level;  // A basis of fewer gives the rest no weight.
  unsigned words[moduli][planes_per_modulus<T>];   // Byte e of each is a residue of the same entry.
#pragma unroll
  for (auto& of_modulus : words) {
#pragma unroll
    for (unsigned& word : of_modulus) {
      word = __ldcs(reinterpret_cast<const unsigned*>(next));
      next += slab.product.plane_bytes();
    }
  }
  const double limit = slab.levels.rules.norm_limits[level];
  const double row_unscale = unscale_of(slab.inverse_norms[slab.first_lines[0] + row], limit);
  const auto cols = static_cast<int>(min(slab.gemm.n() - left, Index{ProductPlanes::group}));
  double unscales[entries];
#pragma unroll
  for (int e = 0; e < entries; ++e)
    unscales[e] =
        row_unscale *
        unscale_of(slab.inverse_norms[slab.first_lines[1] + left + min(lane + 32 * e, cols - 1)], limit);

  using Factor = typename Sum::Factor;
  Sum re[entries] = {};
  Sum im[entries] = {};
#pragma unroll
  for (int i = 0; i < moduli; ++i) {
#pragma unroll
    for (int e = 0; e < entries; ++e) {
      if constexpr (is_complex<T>) {
        const auto plus = byte_of<Factor>(words[i][0], e);
        const auto minus = byte_of<Factor>(words[i][1], e);
        re[e].add(plus + minus, basis.weights[0][i]);
        im[e].add(plus - minus, basis.weights[1][i]);
      } else {
        re[e].add(byte_of<Factor>(words[i][0], e), basis.weights[0][i]);
      }
    }
  }
  T sums[entries];
#pragma unroll
  for (int e = 0; e < entries; ++e)
    sums[e] = convert<T>(
        Complex64{basis.product.reduce(re[e]) * unscales[e], basis.product.reduce(im[e]) * unscales[e]});
#pragma unroll
  for (int e = 0; e < entries; ++e) {
    if (lane + 32 * e < cols) slab.gemm.store(row, left + lane + 32 * e, sums[e]);
  }
}

template <class T, class Sum>
__global__ void __launch_bounds__(threads, is_complex<T> ? 2 : 4)
    rebuild_kernel(const __grid_constant__ Slab<T> slab, const __grid_constant__ Bases<T, Sum> bases,
                   unsigned row_groups) {
  await_previous_kernel();
  admit_next_kernel();
  const int level = slab.guard->planes / planes_per_modulus<T> - slab.levels.moduli;
  const auto warp = static_cast<unsigned>(grid_thread() / 32);
  const Index row = warp / row_groups;
  const Index left = Index{warp % row_groups} * ProductPlanes::group;
  if (row >= slab.gemm.m()) return;
  if (level == 0) rebuild_group<0>(slab, bases[0], row, left);
  if (level == 1) rebuild_group<1>(slab, bases[1], row, left);
  if (level == 2) rebuild_group<2>(slab, bases[2], row, left);
}

}  // namespace

template <class T>
void rebuild_product(const Slab<T>& slab, const AnyBases<T>& bases, StreamHandle stream) {
  const Index row_groups = slab.product.ld() / ProductPlanes::group;
  const Launch how{.blocks = ceil_div(slab.gemm.m() * row_groups, threads / 32),
                   .threads = threads,
                   .stream = stream,
                   .early = true};
  std::visit(
      [&]<class Sum>(const Bases<T, Sum>& held) {
        launch(rebuild_kernel<T, Sum>, how, slab, held, static_cast<unsigned>(row_groups));
      },
      bases);
}

#define PODIUM_INSTANTIATE(T) template void rebuild_product(const Slab<T>&, const AnyBases<T>&, StreamHandle);
PODIUM_FOR_OZAKI_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
