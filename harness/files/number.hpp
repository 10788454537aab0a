// One number as people and programs spell it, whatever the locale of this process.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace podium::files {

/// Beyond C's decimal notation: a leading plus, a Unicode minus, quotes, a decimal comma, and Fortran's
/// 1.5D-02 and 1.5-102. NaN and Inf are returned as such; what overflows is Inf and what underflows is zero.
std::optional<double> parse_number(std::string_view token);

/// Whether the token's comma might group thousands, as in 1,234 but not in 0,234 or 1,23.
bool comma_may_group_thousands(std::string_view token);

inline constexpr std::size_t short_decimal_length = 15;

/// Parses what it can of the text's first 15 characters as [-]digits[.digits], and returns how many it used.
/// So few digits and their power of ten are both exact in a double, so the one division rounds correctly.
inline std::size_t parse_short_decimal(std::string_view text, double& value) {
  static constexpr std::array<double, short_decimal_length> powers_of_ten = {
      1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  static constexpr std::array<double, 2> signs = {1, -1};
  const std::size_t limit = std::min(text.size(), short_decimal_length);
  const std::size_t sign_length = text.starts_with('-') ? 1 : 0;
  std::size_t end = sign_length;
  std::int64_t digits = 0;
  const auto take_digits = [&] {
    const std::size_t start = end;
    for (; end < limit && text[end] >= '0' && text[end] <= '9'; ++end)
      digits = 10 * digits + (text[end] - '0');
    return end - start;
  };

  if (take_digits() == 0) return 0;
  std::size_t decimals = 0;
  if (end < limit && text[end] == '.') {
    ++end;
    decimals = take_digits();
  }
  value = signs[sign_length] * static_cast<double>(digits) / powers_of_ten[decimals];
  return end;
}

}  // namespace podium::files
