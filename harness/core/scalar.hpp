// The element types of matrices, alike on the host and on the device, and conversions between them.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef __CUDACC__
#include <cuda_fp16.h>
#define PODIUM_HD __host__ __device__ __forceinline__
#else
#define PODIUM_HD inline
#endif

namespace podium {

using Index = std::int64_t;

struct Half {
  std::uint16_t bits;
};

struct BFloat16 {
  std::uint16_t bits;
};

/// A float whose 13 lowest mantissa bits are zero when it is an input. Outputs keep all their bits.
struct Tf32 {
  float value;
};

template <class R>
struct alignas(2 * sizeof(R)) Complex {
  R re;
  R im;

  friend PODIUM_HD Complex operator+(Complex x, Complex y) { return {x.re + y.re, x.im + y.im}; }
  friend PODIUM_HD Complex operator-(Complex x, Complex y) { return {x.re - y.re, x.im - y.im}; }
  friend PODIUM_HD Complex operator-(Complex x) { return {-x.re, -x.im}; }
  friend PODIUM_HD Complex operator*(Complex x, Complex y) {
    return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
  }
  friend PODIUM_HD bool operator==(Complex x, Complex y) { return x.re == y.re && x.im == y.im; }

  /// Smith's method, which squares nothing and so neither overflows nor underflows early.
  friend PODIUM_HD Complex operator/(Complex x, Complex y) {
    if (std::fabs(y.re) >= std::fabs(y.im)) {
      const R ratio = y.im / y.re;
      const R scale = y.re + y.im * ratio;
      return {(x.re + x.im * ratio) / scale, (x.im - x.re * ratio) / scale};
    }
    const R ratio = y.re / y.im;
    const R scale = y.im + y.re * ratio;
    return {(x.re * ratio + x.im) / scale, (x.im * ratio - x.re) / scale};
  }
};

using Complex32 = Complex<float>;
using Complex64 = Complex<double>;

template <class T>
inline constexpr bool is_complex = std::is_same_v<T, Complex32> || std::is_same_v<T, Complex64>;

/// The types that only tensor cores multiply natively.
template <class T>
inline constexpr bool is_narrow =
    std::is_same_v<T, Half> || std::is_same_v<T, BFloat16> || std::is_same_v<T, Tf32>;

/// The type in which products of T are summed.
template <class T>
using Sum = std::conditional_t<is_narrow<T>, float, T>;

/// The type of one part of Sum<T>.
template <class T>
using Real = std::conditional_t<std::is_same_v<T, double> || std::is_same_v<T, Complex64>, double, float>;

/// T in 64 bits a part.
template <class T>
using Wide = std::conditional_t<is_complex<T>, Complex64, double>;

template <class To, class From>
PODIUM_HD To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// Rounds to nearest even, leaving the `dropped` lowest bits zero. A NaN stays a NaN.
PODIUM_HD std::uint32_t round_mantissa(float x, unsigned dropped) {
  const auto bits = same_bits<std::uint32_t>(x);
  const std::uint32_t low = (1U << dropped) - 1;
  if ((bits & 0x7fffffffU) > 0x7f800000U) return 0x7fffffffU & ~low;
  return (bits + (low >> 1U) + ((bits >> dropped) & 1U)) & ~low;
}

PODIUM_HD float half_to_float(Half x) {
#ifdef __CUDA_ARCH__
  return __half2float(__ushort_as_half(x.bits));
#else
  const std::uint32_t sign = (x.bits & 0x8000U) << 16U;
  const std::uint32_t rest = x.bits & 0x7fffU;
  if (rest >= 0x7c00U) return same_bits<float>(sign | 0x7f800000U | (rest << 13U));
  if (rest >= 0x0400U) return same_bits<float>(sign | ((rest << 13U) + (112U << 23U)));
  return same_bits<float>(sign | same_bits<std::uint32_t>(static_cast<float>(rest) * 0x1p-24F));
#endif
}

PODIUM_HD Half float_to_half(float x) {
#ifdef __CUDA_ARCH__
  return {__half_as_ushort(__float2half_rn(x))};
#else
  const float size = std::fabs(x);
  std::uint32_t rest = 0x7fffU;
  if (size < 0x1p-14F) {
    rest = same_bits<std::uint32_t>(size + 0.5F) & 0x7ffU;  // The addition rounds to a multiple of 2^-24.
  } else if (size < 65520.0F) {
    rest = (round_mantissa(size, 13) - (112U << 23U)) >> 13U;
  } else if (size >= 65520.0F) {
    rest = 0x7c00U;
  }
  return {static_cast<std::uint16_t>(((same_bits<std::uint32_t>(x) >> 16U) & 0x8000U) | rest)};
#endif
}

/// Converts between element types, rounding to nearest. A real number becomes a complex one's real part.
template <class To, class From>
PODIUM_HD To convert(From x) {
  if constexpr (std::is_same_v<To, From>) {
    return x;
  } else if constexpr (std::is_same_v<From, Half>) {
    return convert<To>(half_to_float(x));
  } else if constexpr (std::is_same_v<From, BFloat16>) {
    return convert<To>(same_bits<float>(static_cast<std::uint32_t>(x.bits) << 16U));
  } else if constexpr (std::is_same_v<From, Tf32>) {
    return convert<To>(x.value);
  } else if constexpr (is_complex<From> && is_complex<To>) {
    return {static_cast<Real<To>>(x.re), static_cast<Real<To>>(x.im)};
  } else if constexpr (is_complex<From>) {
    return convert<To>(x.re);
  } else if constexpr (is_complex<To>) {
    return {static_cast<Real<To>>(x), 0};
  } else if constexpr (std::is_same_v<To, Half>) {
    return float_to_half(static_cast<float>(x));
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    return {static_cast<std::uint16_t>(round_mantissa(static_cast<float>(x), 16) >> 16U)};
  } else if constexpr (std::is_same_v<To, Tf32>) {
    return {static_cast<float>(x)};
  } else {
    return static_cast<To>(x);
  }
}

/// Converts to an input of type T: as `convert`, but a tf32 loses the bits that tensor cores ignore.
template <class T, class From>
PODIUM_HD T to_input(From x) {
  if constexpr (std::is_same_v<T, Tf32>) {
    return {same_bits<float>(round_mantissa(convert<float>(x), 13))};
  } else {
    return convert<T>(x);
  }
}

/// x·y + sum, arranged so that the compiler makes fused multiply-adds of it.
template <class T>
PODIUM_HD T multiply_add(T x, T y, T sum) {
  if constexpr (is_complex<T>) {
    return {(sum.re + x.re * y.re) - x.im * y.im, (sum.im + x.re * y.im) + x.im * y.re};
  } else {
    return x * y + sum;
  }
}

/// |re| + |im|, by which LAPACK chooses pivots.
template <class T>
PODIUM_HD Real<T> pivot_size(T x) {
  if constexpr (is_complex<T>) {
    return std::fabs(x.re) + std::fabs(x.im);
  } else {
    return std::fabs(x);
  }
}

inline double modulus(double x) { return std::fabs(x); }

inline double modulus(Complex64 x) {
  const double size = pivot_size(x);
  return size > 1e-150 && size < 1e150 ? std::sqrt(x.re * x.re + x.im * x.im) : std::hypot(x.re, x.im);
}

/// The unit roundoff of the arithmetic in which T is summed.
template <class T>
inline constexpr double unit_roundoff = std::is_same_v<Real<T>, double> ? 0x1p-53 : 0x1p-24;

}  // namespace podium
