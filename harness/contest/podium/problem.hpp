// A problem of your own, for a contest or for --problem: one C++ file that includes <podium/problem.hpp> and
// defines podium::own::problem().
//
// An entry for it exports NAME_TYPE, where TYPE is that of the first operand. The function takes a pointer to
// each operand, then each number of the size as an int64_t, then a stream as a void*. Matrices are row-major
// and tight.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace podium::own {

using Index = std::int64_t;

/// The numbers of a size such as "512x256".
using Size = std::vector<Index>;

enum class Type : std::uint8_t { f32, f64, i32, f16, bf16 };

/// An element of 16 bits. It becomes a float exactly, and is made from one by rounding to the nearest.
template <Type type>
struct Narrow {
  Narrow() = default;
  Narrow(float value) {  // NOLINT(google-explicit-constructor)
    const auto sign = static_cast<std::uint16_t>(std::signbit(value) ? 0x8000 : 0);
    const float size = std::abs(value);
    if (std::isnan(value)) {
      bits = 0x7fff;
    } else if (type == Type::bf16) {
      bits = sign | rounded(size, 16);
    } else if (size < 0x1p-14F) {
      bits = sign | static_cast<std::uint16_t>(std::nearbyint(size * 0x1p24F));
    } else {
      bits = sign | (size < 0x1p16F ? rounded(size * 0x1p-112F, 13) : f16_infinity);
    }
  }

  operator float() const {  // NOLINT(google-explicit-constructor)
    const std::uint32_t size = bits & 0x7fffU;
    const float value = type == Type::bf16     ? float_of(size << 16U)
                        : size < 0x400         ? static_cast<float>(size) * 0x1p-24F
                        : size < f16_infinity  ? float_of(size << 13U) * 0x1p112F
                        : size == f16_infinity ? INFINITY
                                               : NAN;
    return size == bits ? value : -value;
  }

  std::uint16_t bits = 0;

 private:
  static constexpr std::uint16_t f16_infinity = 0x7c00;

  static float float_of(std::uint32_t word) { return std::bit_cast<float>(word); }
  /// A tie goes to the even neighbour.
  static std::uint16_t rounded(float value, unsigned dropped) {
    const auto word = std::bit_cast<std::uint32_t>(value);
    return static_cast<std::uint16_t>((word + (1U << (dropped - 1)) - 1 + ((word >> dropped) & 1U)) >>
                                      dropped);
  }
};

using Half = Narrow<Type::f16>;
using BFloat16 = Narrow<Type::bf16>;

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, float>) {
    return Type::f32;
  } else if constexpr (std::is_same_v<T, double>) {
    return Type::f64;
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    return Type::i32;
  } else {
    static_assert(std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>, "no operand has this type");
    return std::is_same_v<T, Half> ? Type::f16 : Type::bf16;
  }
}

enum class Role : std::uint8_t {
  input,   ///< Must come back unchanged.
  output,  ///< Starts as NaN, or as -1.
  in_out,  ///< Its result replaces it.
};

struct Operand {
  std::string name;
  Type type = Type::f64;
  Index rows = 0;
  Index cols = 0;
  Role role = Role::input;
};

template <class T>
struct Matrix {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;

  T& operator()(Index row, Index col) const { return data[row * cols + col]; }
};

/// The operands of one call.
struct Data {
  /// T must be the operand's type: float, double, std::int32_t, Half or BFloat16.
  template <class T>
  [[nodiscard]] Matrix<T> matrix(const std::string& name) const {
    for (const auto& [operand, address] : operands) {
      if (operand.name == name && operand.type == type_of<T>())
        return {static_cast<T*>(address), operand.rows, operand.cols};
    }
    throw std::invalid_argument("there is no operand '" + name + "' of that type");
  }

  Size size;
  std::vector<std::pair<Operand, void*>> operands;
};

struct Problem {
  std::string name;                  ///< A C identifier.
  std::vector<std::string> extents;  ///< Names the numbers of a size.
  std::vector<Size> checks;          ///< Small, awkward sizes that an entry must pass before it is timed.

  /// Only their rows and columns may depend on the size. Throw an exception to refuse a size.
  std::function<std::vector<Operand>(const Size&)> operands;
  /// Optional. Inputs arrive uniform in [-1, 1], or as random bits for i32, and this may change them.
  std::function<void(const Data&, std::uint64_t seed)> generate;
  /// Computes the answer. It is also the baseline `sequential`.
  std::function<void(const Data&)> reference;
  /// Says what is wrong with an answer, or returns "". `input` is the data as it was before the call.
  std::function<std::string(const Data& input, const Data& expected, const Data& answer)> verify;
  /// Optional. The operations in one call, from which reports get a rate.
  std::function<double(const Size&)> flops;
  Size usual_size;  ///< Optional. What is timed without --size; else the last of `checks` that has no zero.
};

/// The organiser's file defines this.
Problem problem();

/// For `verify`: describes the first element of an operand that is off by more than `tolerance`, or is NaN.
template <class T>
std::string first_difference(const std::string& name, const Data& expected, const Data& answer,
                             double tolerance) {
  const Matrix<T> right = expected.matrix<T>(name);
  const Matrix<T> given = answer.matrix<T>(name);
  for (Index i = 0; i < right.rows; ++i) {
    for (Index j = 0; j < right.cols; ++j) {
      if (std::abs(static_cast<double>(given(i, j)) - static_cast<double>(right(i, j))) <= tolerance)
        continue;
      std::ostringstream text;
      text.precision(std::is_same_v<T, double> || std::is_integral_v<T> ? 17 : 9);
      text << name << '[' << i << "][" << j << "] is " << given(i, j) << ", and should be " << right(i, j);
      return text.str();
    }
  }
  return "";
}

}  // namespace podium::own
