// Reads factors for kernels that turn them into planes. A block takes 128 entries of each of a few lines, and
// a thread every eighth of one line's. The order of k is free, so those become 16 neighbouring bytes of each
// plane; and then a factor is read in whole sectors whichever way it lies, with no pass through shared
// memory.
#pragma once

#include "harness/device/launch.cuh"
#include "kernels/gemm/ozaki/residue.cuh"
#include "kernels/gemm/planes/planes.hpp"

namespace podium {

inline constexpr int packed_entries = 16;
inline constexpr int threads_for_a_line = row_bytes / packed_entries;

template <class T>
inline constexpr int packing_threads = is_complex<T> ? 128 : 256;

template <class T>
struct PackingJob {
  static constexpr int block_lines = packing_threads<T> / threads_for_a_line;

  /// `first` is where the guard's arrays have the factor's first line.
  PackingJob(const Factor<T>& factor, const FactorPlanes& planes, Index first, bool is_wanted = true)
      : from(factor),
        to(planes),
        first_line(first),
        line_blocks(is_wanted ? ceil_div(factor.lines, block_lines) : 0) {}

  [[nodiscard]] PODIUM_HD Index blocks() const { return Index{line_blocks} * to.plane_steps; }

  Factor<T> from;
  FactorPlanes to;
  Index first_line;
  unsigned line_blocks;
};

/// Calls use(entries, their line in the guard's arrays, their place in the first plane, a plane's bytes).
/// Neighbouring blocks and lanes read neighbouring memory.
template <class T, class Use>
__device__ __forceinline__ void with_entries(const PackingJob<T>& first, const PackingJob<T>& second,
                                             Index of_both, const Use& use) {
  constexpr int warp_lines = 32 / threads_for_a_line;
  const bool in_first = of_both < first.blocks();
  const PackingJob<T> job = in_first ? first : second;
  const auto block = static_cast<unsigned>(in_first ? of_both : of_both - first.blocks());
  const bool along_k = job.from.k_contiguous;
  const auto step = static_cast<int>(along_k ? block % job.to.plane_steps : block / job.line_blocks);
  const unsigned line_block = along_k ? block / job.to.plane_steps : block % job.line_blocks;
  const auto lane = static_cast<int>(threadIdx.x % 32);
  const int share = along_k ? lane % threads_for_a_line : lane / warp_lines;
  const Index line = Index{line_block} * job.block_lines + threadIdx.x / 32 * warp_lines +
                     (along_k ? lane / threads_for_a_line : lane % warp_lines);
  if (line >= job.from.lines) return;

  const int first_p = step * row_bytes + share;
  const int left = static_cast<int>(job.from.depth) - first_p;
  const T* next = &job.from(line, first_p);
  T values[packed_entries];
#pragma unroll
  for (int e = 0; e < packed_entries; ++e, next += threads_for_a_line * job.from.k_stride())
    values[e] = e * threads_for_a_line < left ? *next : T{};
  use(values, job.first_line + line, job.to.row(line, step) + share * packed_entries, job.to.plane_bytes());
}

template <class Byte>
__device__ __forceinline__ void store_bytes(std::uint8_t* to, const Byte& byte) {
  const auto word = [&](int e) { return join_bytes(byte(e), byte(e + 1), byte(e + 2), byte(e + 3)); };
  *reinterpret_cast<uint4*>(to) = {word(0), word(4), word(8), word(12)};
}

/// A lower bound of the modulus, which is within 8% of it.
template <class T>
__device__ __forceinline__ Real<T> least_modulus(T x) {
  if constexpr (is_complex<T>) {
    constexpr auto under_half_root = static_cast<Real<T>>(0.707);
    return std::fmax(std::fmax(std::fabs(x.re), std::fabs(x.im)),
                     std::fabs(x.re) * under_half_root + std::fabs(x.im) * under_half_root);
  } else {
    return std::fabs(x);
  }
}

}  // namespace podium
