// The way back from residues to an integer, by the Chinese remainder theorem. The integer has up to 126 bits.
// It is summed in f64 limbs where the card's f64 is fast, and else in integer ones.
#pragma once

#include <array>
#include <variant>

#include "kernels/gemm/ozaki/moduli.hpp"

namespace podium {

/// An integer as the sum of three doubles of at most 42 bits each, so that the products of such numbers with
/// residues, and their sums, are exact.
struct Limbs {
  using Factor = double;
  using Weight = Limbs;

  /// The moduli's product, P.
  struct Product;

  double high;
  double middle;
  double low;

  PODIUM_HD void add(double factor, const Limbs& x) {
    high = std::fma(factor, x.high, high);
    middle = std::fma(factor, x.middle, middle);
    low = std::fma(factor, x.low, low);
  }
};

struct Limbs::Product {
  explicit Product(Int128 product);

  [[nodiscard]] Limbs weight(Int128 x) const;

  /// The number in (−P/2, P/2) that is congruent to a sum of weighted residues. It is exact if a double can
  /// hold it.
  [[nodiscard]] PODIUM_HD double reduce(Limbs sum) const {
    sum.add(-std::rint(sum.high * inverse), limbs);
    const double leading = sum.high + sum.middle;
    return leading + (((sum.high - leading) + sum.middle) + sum.low);
  }

  int limb_bits;
  Limbs limbs;
  double inverse;
};

/// The same in four signed limbs that are 32 bits apart. Weights have 32 bits, and their sums 64, so nothing
/// is carried until the end.
struct IntegerLimbs {
  static constexpr int bits = 32;
  using Factor = int;
  using Weight = std::array<std::int32_t, 4>;
  struct Product;

  std::int64_t at[4];

  PODIUM_HD void add(int factor, const Weight& x) {
    for (int i = 0; i < 4; ++i) at[i] += std::int64_t{factor} * x[i];
  }
};

/// All numbers are shifted left, until P has 30 bits in the highest limb. That limb alone then gives a sum's
/// quotient by P.
struct IntegerLimbs::Product {
  explicit Product(Int128 product);

  [[nodiscard]] Weight weight(Int128 x) const;

  [[nodiscard]] PODIUM_HD double reduce(IntegerLimbs sum) const {
    const auto leading = static_cast<std::int32_t>(sum.at[3] >> 12);
    sum.add(-static_cast<int>((std::int64_t{leading} * inverse + (std::int64_t{1} << 46)) >> 47), limbs);
    Int128 whole = sum.at[3];
    for (int i = 2; i >= 0; --i) whole = whole * (Int128{1} << bits) + sum.at[i];
    return static_cast<double>(whole) * unshift;
  }

  int shift;
  Weight limbs;
  std::int32_t inverse;  ///< 2^59 over P's highest limb.
  double unshift;
};

/// For the first few moduli.
template <class T, class Sum>
struct Basis {
  explicit Basis(int count);

  typename Sum::Product product;
  /// For the real part, which takes the sum of a modulus's two residues, and the imaginary part, which takes
  /// their difference. Zero for the moduli that are not used.
  typename Sum::Weight weights[planes_per_modulus<T>][most_moduli<T>] = {};
};

/// One for each level of the guard.
template <class T, class Sum>
using Bases = std::array<Basis<T, Sum>, 3>;

template <class T>
using AnyBases = std::variant<Bases<T, Limbs>, Bases<T, IntegerLimbs>>;

template <class T, class Sum>
Bases<T, Sum> make_bases(int moduli) {
  return {Basis<T, Sum>(moduli), Basis<T, Sum>(moduli + 1), Basis<T, Sum>(moduli + 2)};
}

}  // namespace podium
