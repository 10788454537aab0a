// Turns factors into planes of residues.
#include "kernels/gemm/ozaki/pieces.hpp"
#include "kernels/gemm/planes/entries.cuh"

namespace podium {
namespace {

__device__ __forceinline__ uint2 to_integer(double x, double scale) {
  return same_bits<uint2>(__double2ll_rn(x * scale) + entry_offset);
}

struct ComplexInteger {
  uint2 re;
  uint2 im;
};

__device__ __forceinline__ ComplexInteger to_integer(Complex64 x, double scale) {
  return {to_integer(x.re, scale), to_integer(x.im, scale)};
}

__device__ __forceinline__ void store_planes(const uint2 (&x)[packed_entries], const Modulus& modulus,
                                             std::uint8_t* to, Index /*plane_bytes*/) {
  store_bytes(to, [&](int e) { return remainder_of(fold(x[e], modulus.plain), modulus); });
}

__device__ __forceinline__ void store_planes(const ComplexInteger (&x)[packed_entries],
                                             const Modulus& modulus, std::uint8_t* to, Index plane_bytes) {
  const unsigned above_any_fold = modulus.value << 13U;
  const auto re = [&](int e) { return fold(x[e].re, modulus.plain); };
  const auto im = [&](int e) { return fold(x[e].im, modulus.times_root); };
  store_bytes(to, [&](int e) { return remainder_of(re(e) + im(e), modulus); });
  store_bytes(to + plane_bytes, [&](int e) { return remainder_of(re(e) + above_any_fold - im(e), modulus); });
}

template <class T>
__global__ void __launch_bounds__(packing_threads<T>, 4)
    pack_kernel(PackingJob<T> first, PackingJob<T> second, const __grid_constant__ Moduli<T> moduli,
                const __grid_constant__ Levels levels, const double* inverse_norms, Guard* guard) {
  await_previous_kernel();
  admit_next_kernel();
  const int level = guard->decide(levels.rules, grid_thread() == 0);
  if (level == no_level) return;
  if (grid_thread() == 0) guard->planes = planes_per_modulus<T> * (levels.moduli + level);

  with_entries(first, second, blockIdx.x,
               [&](const T(&values)[packed_entries], Index line, std::uint8_t* to, Index plane_bytes) {
                 const double scale = scale_of(inverse_norms[line], levels.rules.norm_limits[level]);
                 decltype(to_integer(Wide<T>{}, 0)) integers[packed_entries];
#pragma unroll
                 for (int e = 0; e < packed_entries; ++e)
                   integers[e] = to_integer(convert<Wide<T>>(values[e]), scale);
#pragma unroll 1
                 for (int i = 0; i < levels.moduli + level; ++i, to += planes_per_modulus<T> * plane_bytes)
                   store_planes(integers, moduli.at[i], to, plane_bytes);
               });
}

}  // namespace

template <class T>
void pack_residues(const Slab<T>& slab, bool packs_a, bool packs_b, StreamHandle stream) {
  const PackingJob<T> a(slab.gemm.a, slab.factors[0], slab.first_lines[0], packs_a);
  const PackingJob<T> b(slab.gemm.b, slab.factors[1], slab.first_lines[1], packs_b);
  launch(pack_kernel<T>,
         {.blocks = a.blocks() + b.blocks(), .threads = packing_threads<T>, .stream = stream, .early = true},
         a, b, moduli<T>(), slab.levels, slab.inverse_norms, slab.guard);
}

#define PODIUM_INSTANTIATE(T) template void pack_residues(const Slab<T>&, bool, bool, StreamHandle);
PODIUM_FOR_OZAKI_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
