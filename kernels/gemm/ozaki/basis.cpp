#include "kernels/gemm/ozaki/basis.hpp"

namespace podium {
namespace {

int inverse_of(int x, int p) {
  int found = 1;
  while (found * x % p != 1) ++found;
  return found;
}

/// Takes from x its nearest multiple of 2^shift, and returns that over 2^shift. So a limb may have either
/// sign.
Int128 take_limb(Int128& x, int shift) {
  const Int128 unit = Int128{1} << shift;
  const Int128 limb = (x + unit / 2) >> shift;
  x -= limb * unit;
  return limb;
}

int leading_bit(Int128 x) { return std::ilogb(static_cast<double>(x)); }

}  // namespace

// The highest limb has 41 bits or 42, so that it alone gives a sum's quotient by P.
Limbs::Product::Product(Int128 product)
    : limb_bits((leading_bit(product) - 40) / 2),
      limbs(weight(product)),
      inverse(1 / static_cast<double>(product)) {}

Limbs Limbs::Product::weight(Int128 x) const {
  const auto take = [&x](int shift) { return std::ldexp(static_cast<double>(take_limb(x, shift)), shift); };
  return {take(2 * limb_bits), take(limb_bits), take(0)};
}

IntegerLimbs::Product::Product(Int128 product)
    : shift(3 * bits + 29 - leading_bit(product)),
      limbs(weight(product)),
      inverse(static_cast<std::int32_t>((std::int64_t{1} << 59) / limbs[3])),
      unshift(std::ldexp(1.0, -shift)) {}

IntegerLimbs::Weight IntegerLimbs::Product::weight(Int128 x) const {
  x *= Int128{1} << shift;
  Weight made{};
  for (int i = 3; i >= 0; --i) made.at(i) = static_cast<std::int32_t>(take_limb(x, i * bits));
  return made;
}

template <class T, class Sum>
Basis<T, Sum>::Basis(int count) : product(product_of_moduli<T>(count)) {
  for (int i = 0; i < count; ++i) {
    const auto p = static_cast<int>(moduli<T>().at[i].value);
    const Int128 others = product_of_moduli<T>(count) / p;
    for (int part = 0; part < planes_per_modulus<T>; ++part) {
      const int divisor = planes_per_modulus<T> * (part == 0 ? 1 : root_of_minus_one(p));
      const int factor = inverse_of(static_cast<int>(others % p) * divisor % p, p);
      weights[part][i] = product.weight(others * (2 * factor > p ? factor - p : factor));
    }
  }
}

#define PODIUM_INSTANTIATE(T)      \
  template struct Basis<T, Limbs>; \
  template struct Basis<T, IntegerLimbs>;
PODIUM_FOR_OZAKI_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
