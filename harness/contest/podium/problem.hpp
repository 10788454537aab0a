// An organiser's own problem: one C++ file that includes <podium/problem.hpp> and defines
// podium::own::problem().
//
// An entry for it exports NAME_TYPE, where TYPE is that of the first operand. The function takes a pointer to
// each operand, then each number of the size as an int64_t, then a stream as a void*. Matrices are row-major
// and tight.
#pragma once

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

enum class Type : std::uint8_t { f32, f64, i32 };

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
  /// T must be the operand's type: float, double or std::int32_t.
  template <class T>
  [[nodiscard]] Matrix<T> matrix(const std::string& name) const {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, std::int32_t>);
    constexpr Type real = std::is_same_v<T, float> ? Type::f32 : Type::f64;
    for (const auto& [operand, address] : operands) {
      if (operand.name == name && operand.type == (std::is_integral_v<T> ? Type::i32 : real))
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
      text.precision(std::is_same_v<T, float> ? 9 : 17);
      text << name << '[' << i << "][" << j << "] is " << given(i, j) << ", and should be " << right(i, j);
      return text.str();
    }
  }
  return "";
}

}  // namespace podium::own
