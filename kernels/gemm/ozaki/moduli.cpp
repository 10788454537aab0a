#include "kernels/gemm/ozaki/moduli.hpp"

#include <array>

namespace podium {
namespace {

__extension__ using Int128 = __int128;

template <class T>
constexpr std::array<int, most_moduli<T>> values() {
  if constexpr (is_complex<T>) {
    return {241, 233, 229, 221, 205, 197, 193, 181, 173, 157, 149, 137, 113, 109, 101, 97};
  } else {
    return {256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197};
  }
}

int root_of_minus_one(int p) {
  int root = 1;
  while ((root * root + 1) % p != 0) ++root;
  return root;
}

int inverse(int x, int p) {
  int found = 1;
  while (found * x % p != 1) ++found;
  return found;
}

Folding make_folding(int multiple, int p) {
  Folding folding{.bias = static_cast<unsigned>((p - entry_offset % p) * multiple % p)};
  for (int byte = 0, weight = multiple; byte < 8; ++byte, weight = weight * 256 % p)
    folding.weights[byte / 4] |= static_cast<unsigned>(weight) << (8 * (byte % 4));
  return folding;
}

template <class T>
Int128 product_of(int count) {
  Int128 product = 1;
  for (int i = 0; i < count; ++i) product *= values<T>().at(i);
  return product;
}

/// Each limb is rounded to nearest, and so may have either sign.
Limbs split(Int128 x, int limb_bits) {
  const auto take = [&x](int shift) {
    const Int128 unit = Int128{1} << shift;
    const Int128 limb = ((x + unit / 2) >> shift) * unit;
    x -= limb;
    return static_cast<double>(limb);
  };
  return {take(2 * limb_bits), take(limb_bits), take(0)};
}

}  // namespace

template <class T>
const Moduli<T>& moduli() {
  static const Moduli<T> all = [] {
    Moduli<T> made{};
    for (int i = 0; i < most_moduli<T>; ++i) {
      const int p = values<T>().at(i);
      const float nearest = 1.0F / static_cast<float>(p);
      made.at[i] = {.value = static_cast<unsigned>(p),
                    .reciprocal = double{nearest} * p < 1 ? std::nextafter(nearest, 1.0F) : nearest,
                    .plain = make_folding(1, p),
                    .times_root = is_complex<T> ? make_folding(root_of_minus_one(p), p) : Folding{}};
    }
    return made;
  }();
  return all;
}

template <class T>
Basis<T> make_basis(int count) {
  const Int128 product = product_of<T>(count);
  const int limb_bits = std::ilogb(static_cast<double>(product)) / 3 + 1;
  Basis<T> basis{.product = split(product, limb_bits), .inverse_product = 1 / static_cast<double>(product)};
  for (int i = 0; i < count; ++i) {
    const int p = values<T>().at(i);
    const Int128 others = product / p;
    for (int part = 0; part < planes_per_modulus<T>; ++part) {
      const int divisor = planes_per_modulus<T> * (part == 0 ? 1 : root_of_minus_one(p));
      const int factor = inverse(static_cast<int>(others % p) * divisor % p, p);
      basis.weights[part][i] = split(others * (2 * factor > p ? factor - p : factor), limb_bits);
    }
  }
  return basis;
}

template <class T>
double norm_limit(int count) {
  // The margin covers the rounding of the entries, of their norm, and of the quotient by P.
  return std::sqrt(static_cast<double>(product_of<T>(count)) / 2) * (1 - 0x1p-10);
}

#define PODIUM_INSTANTIATE(T)         \
  template const Moduli<T>& moduli(); \
  template Basis<T> make_basis(int);  \
  template double norm_limit<T>(int);
PODIUM_INSTANTIATE(double)
PODIUM_INSTANTIATE(Complex64)

}  // namespace podium
