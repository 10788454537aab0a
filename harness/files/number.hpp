// One whole token as a number, in every spelling that people and programs use.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace podium::files {

struct Number {
  double re = 0;
  double im = 0;
  bool is_complex = false;
};

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/// `mark` is a point or a comma, and the other one may group thousands. What overflows is infinite, and what
/// underflows is zero. NaN, Inf and the words for a missing value give NaN.
std::optional<Number> parse_number(std::string_view token, char mark);

/// With whichever mark makes a number of it.
std::optional<Number> parse_number(std::string_view token);

/// The token without one pair of quotes, and without the spaces inside them.
std::string_view unquoted(std::string_view token);

/// The value of a token that has nothing but digits, and few enough of them.
std::optional<std::int64_t> parse_digits(std::string_view token);

bool equals_in_any_case(std::string_view text, std::string_view lower_case);

}  // namespace podium::files
