// A counter-based generator: element i of a stream depends on the key and i alone, and has the same bits on
// the host and on the device. So a worker can make its inputs in place while the parent makes them for the
// reference.
#pragma once

#include <cstdint>

#include "harness/core/scalar.hpp"

namespace podium {

class RandomStream {
 public:
  PODIUM_HD RandomStream(std::uint64_t seed, std::uint64_t stream) : key_(mix(mix(seed) + stream)) {}

  [[nodiscard]] PODIUM_HD std::uint64_t bits(std::uint64_t counter) const {
    return mix(key_ + counter * 0x9e3779b97f4a7c15ULL);
  }

  /// Uniform in [-1, 1], with a full mantissa however small the number: tidier data would run faster.
  template <class T>
  [[nodiscard]] PODIUM_HD T uniform(std::uint64_t counter) const {
    if constexpr (is_complex<T>) {
      return {uniform<Real<T>>(2 * counter), uniform<Real<T>>(2 * counter + 1)};
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits(counter));
    } else {
      return to_input<T>(static_cast<Real<T>>(static_cast<std::int64_t>(bits(counter))) * Real<T>(0x1p-63));
    }
  }

 private:
  /// The SplitMix64 finaliser.
  static PODIUM_HD std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31U);
  }

  std::uint64_t key_;
};

}  // namespace podium
