// The number theory of `ozaki`: its moduli, the way from an integer to its residues, and the way back.
#pragma once

#include <cmath>
#include <cstdint>

#include "harness/core/scalar.hpp"

namespace podium {

/// The fewest moduli whose product leaves room for f64's accuracy. The guard may add one.
template <class T>
inline constexpr int usual_moduli = is_complex<T> ? 15 : 14;
template <class T>
inline constexpr int most_moduli = usual_moduli<T> + 1;

/// Where −1 has a square root j, (re + j·im) and (re − j·im) each multiply on their own. So a complex number
/// has two residues for each modulus, and needs two products, not three or four.
template <class T>
inline constexpr int planes_per_modulus = is_complex<T> ? 2 : 1;

/// Added to a scaled entry to make it positive.
inline constexpr std::int64_t entry_offset = std::int64_t{1} << 60;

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

/// An integer as the sum of three doubles of at most 40 bits each, so that the products of such numbers with
/// residues, and their sums, are exact.
struct Limbs {
  double high;
  double middle;
  double low;

  PODIUM_HD void add(double factor, const Limbs& x) {
    high = std::fma(factor, x.high, high);
    middle = std::fma(factor, x.middle, middle);
    low = std::fma(factor, x.low, low);
  }
};

/// The Chinese remainder theorem for the first few moduli, whose product is P.
template <class T>
struct Basis {
  Limbs product;
  double inverse_product;
  /// For the real part, which takes the sum of a modulus's two residues, and the imaginary part, which takes
  /// their difference. Zero for the moduli that are not used.
  Limbs weights[planes_per_modulus<T>][most_moduli<T>];

  /// The number in (−P/2, P/2) that is congruent to a sum of weighted residues. It is exact if a double can
  /// hold it.
  [[nodiscard]] PODIUM_HD double reduce(Limbs sum) const {
    sum.add(-std::rint(sum.high * inverse_product), product);
    const double leading = sum.high + sum.middle;
    return leading + (((sum.high - leading) + sum.middle) + sum.low);
  }
};

template <class T>
Basis<T> make_basis(int count);

/// The 2-norm that two lines may have for their product to stay within (−P/2, P/2).
template <class T>
double norm_limit(int count);

}  // namespace podium
