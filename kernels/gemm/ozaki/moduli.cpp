#include "kernels/gemm/ozaki/moduli.hpp"

#include <array>

namespace podium {
namespace {

template <class T>
constexpr auto values() {
  if constexpr (is_complex<T>) {
    return std::array{241, 233, 229, 221, 205, 197, 193, 181, 173, 157, 149, 137, 113, 109, 101, 97, 89};
  } else {
    return std::array{256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197, 193};
  }
}

Folding make_folding(int multiple, int p) {
  Folding folding{.bias = static_cast<unsigned>((p - static_cast<int>(entry_offset % p)) * multiple % p)};
  for (int byte = 0, weight = multiple; byte < 8; ++byte, weight = weight * 256 % p)
    folding.weights[byte / 4] |= static_cast<unsigned>(weight) << (8 * (byte % 4));
  return folding;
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
Int128 product_of_moduli(int count) {
  Int128 product = 1;
  for (int i = 0; i < count; ++i) product *= values<T>().at(i);
  return product;
}

int root_of_minus_one(int modulus) {
  int root = 1;
  while ((root * root + 1) % modulus != 0) ++root;
  return root;
}

template <class T>
double norm_limit(int count) {
  // The margin covers the rounding of the entries, of their norm, and of the quotient by P.
  return std::sqrt(static_cast<double>(product_of_moduli<T>(count)) / 2) * (1 - 0x1p-10);
}

#define PODIUM_INSTANTIATE(T)                \
  template const Moduli<T>& moduli();        \
  template Int128 product_of_moduli<T>(int); \
  template double norm_limit<T>(int);
PODIUM_FOR_OZAKI_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
