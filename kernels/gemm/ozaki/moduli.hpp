// The number theory of `ozaki`: its moduli, and the way from an integer to its residues.
#pragma once

#include <cmath>
#include <cstdint>

#include "harness/core/scalar.hpp"

namespace podium {

/// The fewest moduli whose product leaves room for the type's accuracy. The guard may add two.
template <class T>
inline constexpr int usual_moduli = sizeof(Real<T>) == 4 ? 7
                                    : is_complex<T>      ? 15
                                                         : 14;
template <class T>
inline constexpr int most_moduli = usual_moduli<T> + 2;

/// Where −1 has a square root j, (re + j·im) and (re − j·im) each multiply on their own. So a complex number
/// has two residues for each modulus, and needs two products, not three or four.
template <class T>
inline constexpr int planes_per_modulus = is_complex<T> ? 2 : 1;

/// Added to a scaled entry to make it positive.
inline constexpr std::uint64_t entry_offset = std::uint64_t{1} << 63U;

/// Folds a 64-bit number, to which `entry_offset` was added, into a small one that is congruent to a multiple
/// of it: `bias` plus the dot product of its bytes with those of `weights`.
struct Folding {
  unsigned weights[2];
  unsigned bias;
};

struct Modulus {
  unsigned value;
  float reciprocal;  ///< Rounded up.
  Folding plain;
  Folding times_root;  ///< For imaginary parts: the multiple is j.
};

template <class T>
struct Moduli {
  Modulus at[most_moduli<T>];
};

/// Pairwise coprime, at most 256, and largest first.
template <class T>
const Moduli<T>& moduli();

#define PODIUM_FOR_OZAKI_TYPES(APPLY) APPLY(double) APPLY(Complex64) APPLY(Complex32)

__extension__ using Int128 = __int128;

/// P, of the first `count` moduli.
template <class T>
Int128 product_of_moduli(int count);

/// The least j whose square is −1.
int root_of_minus_one(int modulus);

/// The 2-norm that two lines may have for their product to stay within (−P/2, P/2).
template <class T>
double norm_limit(int count);

}  // namespace podium
