// Turns factors into planes of residues. A block takes 128 entries of each of a few lines, and a thread every
// eighth of one line's. The order of k is free, so those become 16 neighbouring bytes of each plane; and then
// a factor is read in whole sectors whichever way it lies, with no pass through shared memory.
#include "harness/device/launch.cuh"
#include "kernels/gemm/ozaki/pieces.hpp"
#include "kernels/gemm/ozaki/residue.cuh"

namespace podium {
namespace {

constexpr int entries = 16;
constexpr int line_threads = row_bytes / entries;
constexpr int warp_lines = 32 / line_threads;

template <class T>
constexpr int block_lines = is_complex<T> ? 16 : 32;

template <class T>
struct Job {
  Factor<T> from;
  const double* inverse_norms;
  FactorPlanes to;
  unsigned line_blocks;

  [[nodiscard]] PODIUM_HD Index blocks() const { return Index{line_blocks} * to.plane_steps; }
};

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

/// `folded(e)` is a small number that is congruent to entry e.
template <class Folded>
__device__ __forceinline__ void store_row(std::uint8_t* to, const Modulus& modulus, const Folded& folded) {
  const auto word = [&](int e) {
    return join_bytes(remainder_of(folded(e), modulus), remainder_of(folded(e + 1), modulus),
                      remainder_of(folded(e + 2), modulus), remainder_of(folded(e + 3), modulus));
  };
  *reinterpret_cast<uint4*>(to) = {word(0), word(4), word(8), word(12)};
}

__device__ __forceinline__ void store_planes(const uint2 (&x)[entries], const Modulus& modulus,
                                             std::uint8_t* to, Index /*plane_bytes*/) {
  store_row(to, modulus, [&](int e) { return fold(x[e], modulus.plain); });
}

__device__ __forceinline__ void store_planes(const ComplexInteger (&x)[entries], const Modulus& modulus,
                                             std::uint8_t* to, Index plane_bytes) {
  const unsigned above_any_fold = modulus.value << 13U;
  const auto re = [&](int e) { return fold(x[e].re, modulus.plain); };
  const auto im = [&](int e) { return fold(x[e].im, modulus.times_root); };
  store_row(to, modulus, [&](int e) { return re(e) + im(e); });
  store_row(to + plane_bytes, modulus, [&](int e) { return re(e) + above_any_fold - im(e); });
}

template <class T>
__global__ void __launch_bounds__(block_lines<T>* line_threads, 4)
    pack_kernel(Job<T> first, Job<T> second, const __grid_constant__ Moduli<T> moduli,
                const __grid_constant__ Levels levels, OzakiGuard* guard) {
  await_previous_kernel();
  admit_next_kernel();
  const int level = guard->level(levels);
  if (level == OzakiGuard::no_level) {
    if (grid_thread() == 0) guard->rejected = 1;
    return;
  }

  // Neighbouring blocks and lanes read neighbouring memory.
  const bool in_first = blockIdx.x < first.blocks();
  const Job<T> job = in_first ? first : second;
  const auto block = static_cast<unsigned>(in_first ? blockIdx.x : blockIdx.x - first.blocks());
  const bool along_k = job.from.k_contiguous;
  const auto step = static_cast<int>(along_k ? block % job.to.plane_steps : block / job.line_blocks);
  const unsigned line_block = along_k ? block / job.to.plane_steps : block % job.line_blocks;
  const auto lane = static_cast<int>(threadIdx.x % 32);
  const int share = along_k ? lane % line_threads : lane / warp_lines;
  const Index line = Index{line_block} * block_lines<T> + threadIdx.x / 32 * warp_lines +
                     (along_k ? lane / line_threads : lane % warp_lines);
  if (line >= job.from.lines) return;

  const int first_p = step * row_bytes + share;
  const int left = static_cast<int>(job.from.depth) - first_p;
  const T* next = &job.from(line, first_p);
  T values[entries];
#pragma unroll
  for (int e = 0; e < entries; ++e, next += line_threads * job.from.k_stride())
    values[e] = e * line_threads < left ? *next : T{};
  const double scale = scale_of(job.inverse_norms[line], levels.norm_limits[level]);
  decltype(to_integer(T{}, 0)) integers[entries];
#pragma unroll
  for (int e = 0; e < entries; ++e) integers[e] = to_integer(values[e], scale);

  std::uint8_t* to = job.to.row(line, step) + share * entries;
#pragma unroll 1
  for (int i = 0; i < levels.moduli + level; ++i, to += planes_per_modulus<T> * job.to.plane_bytes())
    store_planes(integers, moduli.at[i], to, job.to.plane_bytes());
}

}  // namespace

template <class T>
void pack_residues(const Slab<T>& slab, bool packs_a, bool packs_b, StreamHandle stream) {
  const auto job = [&](const Factor<T>& from, int side, bool packs) {
    return Job<T>{from, slab.inverse_norms[side], slab.factors[side],
                  packs ? static_cast<unsigned>(ceil_div(from.lines, block_lines<T>)) : 0};
  };
  const Job<T> a = job(slab.gemm.a, 0, packs_a);
  const Job<T> b = job(slab.gemm.b, 1, packs_b);
  launch(pack_kernel<T>,
         {.blocks = a.blocks() + b.blocks(),
          .threads = block_lines<T> * line_threads,
          .stream = stream,
          .early = true},
         a, b, moduli<T>(), slab.levels, slab.guard);
}

template void pack_residues(const Slab<double>&, bool, bool, StreamHandle);
template void pack_residues(const Slab<Complex64>&, bool, bool, StreamHandle);

}  // namespace podium
