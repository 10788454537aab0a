// The four element-wise operations, with a defined result for every pair of operands. Integers wrap round
// on overflow, and an integer divided by zero is 0, as in NumPy.
#pragma once

#include <type_traits>

#include "harness/core/scalar.hpp"

namespace podium {

/// x, in a type whose overflow is defined.
template <class T>
PODIUM_HD auto wrapping(T x) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<T>>(x);
  } else {
    return x;
  }
}

struct Add {
  template <class T>
  PODIUM_HD T operator()(T x, T y) const {
    return static_cast<T>(wrapping(x) + wrapping(y));
  }
};

struct Subtract {
  template <class T>
  PODIUM_HD T operator()(T x, T y) const {
    return static_cast<T>(wrapping(x) - wrapping(y));
  }
};

struct Multiply {
  template <class T>
  PODIUM_HD T operator()(T x, T y) const {
    return static_cast<T>(wrapping(x) * wrapping(y));
  }
};

struct Divide {
  template <class T>
  PODIUM_HD T operator()(T x, T y) const {
    if constexpr (std::is_integral_v<T>) {
      if (y == 0) return 0;
      if (y == -1) return Subtract{}(T{0}, x);
    }
    return x / y;
  }
};

}  // namespace podium
