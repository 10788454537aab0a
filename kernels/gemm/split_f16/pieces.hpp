// The kernels of `split_f16`, and what passes between them.
#pragma once

#include "kernels/gemm/guard/survey.hpp"
#include "kernels/gemm/split_k.hpp"
#include "kernels/gemm/wgmma/tiling.hpp"

namespace podium {

/// A 128-byte row of a packed factor holds the high halves of this many numbers, and then their low halves.
inline constexpr int numbers_per_row = 32;
/// Where they start, in slices of 32 bytes.
inline constexpr int high_slice = 0;
inline constexpr int low_slice = 2;

/// Scaled so that its line's largest entry lies in [2^14, 2^15), a number keeps 23 bits unless it is *tiny*,
/// below 2^-2; then it errs by up to 2^-25, and its products by up to 2^-10 each. Call it *small* below 2^8.
/// A pair of lines has at least k − small_a − small_b products of 2^16 or more. So the tiny entries together
/// cost less than u·Σ|a||b| if 4·small + tiny, each line's score, sums over the pair to at most 4k.
///
/// A survey allows for the t tiny entries of a line as t independent errors, which cost at most √t·2^-10.
inline GuardRules split_rules(Index depth, bool normwise) {
  return {.most_scores = {normwise ? Index{Guard::hopeless} - 1 : 4 * depth},
          .needs = {1},
          .norm_limits = {0x1p24}};
}

/// Within these exponents of the largest entries, the product of two scales is a normal number.
inline constexpr int lowest_exponent = -45;
inline constexpr int highest_exponent = 60;

/// A factor as real lines of split numbers, and for each line the power of two that undoes its scaling.
struct SplitFactor {
  Half* halves;
  float* scales;
  Index lines;
  Index ld;

  [[nodiscard]] PODIUM_HD Factor<Half> factor() const { return {halves, lines, ld, ld, true}; }
};

/// A complex product is one real one, twice as deep and twice as wide: A's entries are taken as pairs of
/// numbers, and each of B's becomes a 2x2 block.
template <class T>
struct SplitBuffers {
  static constexpr int parts = is_complex<T> ? 2 : 1;

  SplitBuffers(const Gemm<T>& gemm, Workspace& workspace)
      : depth(parts * gemm.k()), a(carve(gemm.m(), workspace)), b(carve(parts * gemm.n(), workspace)) {}

  Index depth;
  SplitFactor a;
  SplitFactor b;

 private:
  SplitFactor carve(Index lines, Workspace& workspace) const {
    const Index ld = 2 * round_up(depth, numbers_per_row);
    constexpr Index overhang = 256;  // The last tile reads scales for all its lines.
    return {workspace.take<Half>(lines * ld), workspace.take<float>(lines + overhang), lines, ld};
  }
};

/// Scales, splits and packs both factors, and scores their lines. The guard must be zero.
template <class T>
void pack_split(const Gemm<T>& gemm, const SplitBuffers<T>& buffers, const GuardBuffers& guarding,
                StreamHandle stream);

/// Multiplies the packed factors, if the guard accepts them. It must follow a kernel.
template <class T>
void multiply_split(const Gemm<T>& gemm, const SplitBuffers<T>& buffers, const WgmmaTiling& tiling,
                    const PartialSums<T>& partial, Guard* guard, const GuardRules& rules,
                    int spared_multiprocessors, StreamHandle stream);

/// The same without wgmma.
template <class T>
void multiply_split_by_mma(const Gemm<T>& gemm, const SplitBuffers<T>& buffers, const PartialSums<T>& partial,
                           Guard* guard, const GuardRules& rules, StreamHandle stream);

/// The tile of `multiply_split_batch`.
inline constexpr int fused_lines = 128;
inline constexpr int fused_depth = 64;

/// All members in one kernel, which splits their tiles as it loads them. It needs wgmma.
void multiply_split_batch(const Batch<Gemm<float>>& batch, StreamHandle stream);

}  // namespace podium
