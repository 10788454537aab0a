#pragma once

#include <cstdint>

#include "harness/core/scalar.hpp"

namespace podium {

/// Divides non-negative ints by multiplying. The GPU's own division takes some thirty dependent instructions,
/// which a kernel of a few microseconds feels.
struct FastDivisor {
  FastDivisor() = default;
  explicit FastDivisor(Index divisor)
      : multiplier(((std::uint64_t{1} << 63U) + divisor - 1) / divisor), value(static_cast<int>(divisor)) {}

  [[nodiscard]] PODIUM_HD int divide(int x) const {
#ifdef __CUDA_ARCH__
    return static_cast<int>(__umul64hi(2U * static_cast<unsigned>(x), multiplier));
#else
    return x / value;
#endif
  }

  std::uint64_t multiplier = 0;
  int value = 0;
};

}  // namespace podium
