// Element types as values, and the way back from a value to a C++ type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "harness/core/scalar.hpp"

namespace podium {

enum class DType : std::uint8_t { f32, f64, cf32, cf64, tf32, f16, bf16, i32 };

inline constexpr std::array<std::string_view, 8> dtype_names = {"f32",  "f64", "cf32", "cf64",
                                                                "tf32", "f16", "bf16", "i32"};

constexpr std::string_view name_of(DType dtype) { return dtype_names.at(static_cast<std::size_t>(dtype)); }
constexpr bool is_complex_dtype(DType dtype) { return dtype == DType::cf32 || dtype == DType::cf64; }

template <class T>
consteval DType dtype_of() {
  if (std::is_same_v<T, float>) return DType::f32;
  if (std::is_same_v<T, double>) return DType::f64;
  if (std::is_same_v<T, Complex32>) return DType::cf32;
  if (std::is_same_v<T, Complex64>) return DType::cf64;
  if (std::is_same_v<T, Tf32>) return DType::tf32;
  if (std::is_same_v<T, Half>) return DType::f16;
  if (std::is_same_v<T, BFloat16>) return DType::bf16;
  if (std::is_same_v<T, std::int32_t>) return DType::i32;
  throw std::logic_error("not an element type");
}

template <class... Ts>
struct Types {};

using BlasTypes = Types<float, double, Complex32, Complex64>;
using NarrowTypes = Types<Tf32, Half, BFloat16>;
using FloatTypes = Types<float, double, Complex32, Complex64, Tf32, Half, BFloat16>;
using AllTypes = Types<float, double, Complex32, Complex64, Tf32, Half, BFloat16, std::int32_t>;

// For explicit instantiations.
#define PODIUM_FOR_BLAS_TYPES(X) X(float) X(double) X(Complex32) X(Complex64)
#define PODIUM_FOR_NARROW_TYPES(X) X(Tf32) X(Half) X(BFloat16)

/// Calls the template lambda `function` with the type among `types` that `dtype` names.
template <class T, class... Rest, class Function>
auto with_type(Types<T, Rest...> /*types*/, DType dtype, const Function& function) {
  if (dtype == dtype_of<T>()) return function.template operator()<T>();
  if constexpr (sizeof...(Rest) > 0) {
    return with_type(Types<Rest...>{}, dtype, function);
  } else {
    throw std::logic_error("an element type reached code that does not handle it");
  }
}

inline std::size_t size_of(DType dtype) {
  return with_type(AllTypes{}, dtype, []<class T>() { return sizeof(T); });
}

}  // namespace podium
