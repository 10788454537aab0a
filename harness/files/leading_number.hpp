// The number at the start of a text, if it is spelled as in C. Most tokens end where it does, and need no
// second look.
#pragma once

#include <charconv>
#include <cstddef>
#include <string_view>

namespace podium::files {

struct LeadingNumber {
  double value = 0;
  std::size_t length = 0;  ///< 0 if there is none, or it is out of range.
  bool is_short_integer = false;
};

inline LeadingNumber leading_number(std::string_view text) {
  // No branch depends on a short integer's sign or length, since a wrong guess costs more than all the rest.
  constexpr std::size_t most_digits = 3;
  if (text.size() > most_digits + 1) {
    const unsigned sign = text[0] == '-' ? 1 : 0;
    unsigned digits = 0;
    unsigned whole = 0;
    for (unsigned i = 0, goes_on = 1; i < most_digits; ++i) {
      const unsigned digit = static_cast<unsigned char>(text[sign + i]) - unsigned{'0'};
      goes_on &= digit < 10 ? 1 : 0;
      whole += goes_on * (9 * whole + digit);
      digits += goes_on;
    }
    if (const char next = text[sign + digits]; digits > 0 && (next < '.' || next == ';'))
      return {.value = whole * (1 - 2.0 * sign), .length = sign + digits, .is_short_integer = true};
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return {.value = value, .length = error == std::errc() ? static_cast<std::size_t>(end - text.data()) : 0};
}

}  // namespace podium::files
