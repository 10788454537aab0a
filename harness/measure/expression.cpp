#include "harness/measure/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <limits>

#include "harness/base/error.hpp"
#include "harness/base/unicode.hpp"

namespace podium {
namespace {

using Number = std::int64_t;
using Wide = __int128_t;  // Holds the result of any one operation.

/// It ends macros that stand for themselves, or that double at every step, and keeps the stack shallow.
constexpr int most_operands = 1000;

struct Operator {
  std::string_view sign;
  int precedence;
  Wide (*apply)(Wide, Wide);
};

Wide divisor(Wide x) {
  if (x == 0) throw UsageError("it divides by zero");
  return x;
}

Wide power_of_two(Wide exponent) {
  if (exponent < 0 || exponent > std::numeric_limits<Number>::digits) throw UsageError("it shifts too far");
  return Wide{1} << exponent;
}

/// A sign comes before those with which it begins.
constexpr std::array<Operator, 18> operators = {{
    {"||", 1, [](Wide x, Wide y) -> Wide { return x != 0 || y != 0; }},
    {"&&", 2, [](Wide x, Wide y) -> Wide { return x != 0 && y != 0; }},
    {"|", 3, [](Wide x, Wide y) { return x | y; }},
    {"^", 4, [](Wide x, Wide y) { return x ^ y; }},
    {"&", 5, [](Wide x, Wide y) { return x & y; }},
    {"==", 6, [](Wide x, Wide y) -> Wide { return x == y; }},
    {"!=", 6, [](Wide x, Wide y) -> Wide { return x != y; }},
    {"<<", 8, [](Wide x, Wide y) { return x * power_of_two(y); }},
    {">>", 8, [](Wide x, Wide y) { return (x & -power_of_two(y)) / power_of_two(y); }},
    {"<=", 7, [](Wide x, Wide y) -> Wide { return x <= y; }},
    {">=", 7, [](Wide x, Wide y) -> Wide { return x >= y; }},
    {"<", 7, [](Wide x, Wide y) -> Wide { return x < y; }},
    {">", 7, [](Wide x, Wide y) -> Wide { return x > y; }},
    {"+", 9, [](Wide x, Wide y) { return x + y; }},
    {"-", 9, [](Wide x, Wide y) { return x - y; }},
    {"*", 10, [](Wide x, Wide y) { return x * y; }},
    {"/", 10, [](Wide x, Wide y) { return x / divisor(y); }},
    {"%", 10, [](Wide x, Wide y) { return x % divisor(y); }},
}};

Number narrowed(Wide x) {
  if (x != static_cast<Number>(x)) throw UsageError("it overflows 64 bits");
  return static_cast<Number>(x);
}

/// Where `counts` is false the text is read, but its value is not wanted.
class Parser {
 public:
  Parser(std::string_view text, const Macros& macros, int& operands)
      : rest_(text), macros_(macros), operands_(operands) {}

  Number whole(bool counts) {
    const Number value = binary(1, counts);
    if (!rest_.empty()) throw expected("an operator");
    return value;
  }

 private:
  [[nodiscard]] UsageError expected(std::string_view what) const {
    return UsageError(rest_.empty() ? fmt::format("{} is missing at the end", what)
                                    : fmt::format("{} should stand at '{}'", what, printable(rest_)));
  }

  bool next_is(std::string_view sign) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.starts_with(sign);
  }

  bool take(std::string_view sign) {
    if (!next_is(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  Number binary(int least_precedence, bool counts) {
    for (Number left = operand(counts);;) {
      const auto* const next =
          std::ranges::find_if(operators, [&](const Operator& o) { return next_is(o.sign); });
      if (next == operators.end() || next->precedence < least_precedence) return left;
      take(next->sign);
      const bool is_decided = next->sign == (left == 0 ? "&&" : "||");
      const Number right = binary(next->precedence + 1, counts && !is_decided);
      left = counts ? narrowed(next->apply(left, right)) : 0;
    }
  }

  Number operand(bool counts) {
    if (++operands_ > most_operands) throw UsageError("it is too long, or a macro stands for itself");
    if (take("!")) return operand(counts) == 0 ? 1 : 0;
    if (take("~")) return ~operand(counts);
    if (take("-")) return narrowed(-Wide{operand(counts)});
    if (take("+")) return operand(counts);
    if (take("(")) {
      const Number value = binary(1, counts);
      if (!take(")")) throw expected("')'");
      return value;
    }
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const std::string word(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
    if (word.empty()) throw expected("a number or a macro");
    take(word);
    if (const auto macro = macros_.find(word); macro != macros_.end())
      return Parser(macro->second, macros_, operands_).whole(counts);
    if (word == "true" || word == "false") return word == "true" ? 1 : 0;
    Number value = 0;
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error == std::errc() && stop == word.data() + word.size()) return value;
    throw UsageError(fmt::format("'{}' is neither a whole number nor a defined macro", word));
  }

  std::string_view rest_;
  const Macros& macros_;
  int& operands_;
};

}  // namespace

std::int64_t value_of(std::string_view expression, const Macros& macros) {
  int operands = 0;
  return Parser(expression, macros, operands).whole(true);
}

void define_macro(std::string_view definition, Macros& macros) {
  const std::size_t sign = definition.find('=');
  macros[std::string(definition.substr(0, sign))] =
      sign == std::string_view::npos ? "1" : definition.substr(sign + 1);
}

}  // namespace podium
