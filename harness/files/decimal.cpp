#include "harness/files/decimal.hpp"

#include <charconv>
#include <cstdlib>
#include <limits>
#include <string>

namespace podium::files {

double round_decimal(std::string_view mantissa, std::int64_t exponent) {
  constexpr std::size_t exponent_bytes = 24;
  std::array<char, 64> usual;
  std::string unusual;
  char* text = usual.data();
  if (mantissa.size() + exponent_bytes > usual.size()) {
    unusual.resize(mantissa.size() + exponent_bytes);
    text = unusual.data();
  }

  // Spelled as C does, for from_chars.
  const std::ptrdiff_t wholes = std::ranges::find_if_not(mantissa, is_digit) - mantissa.begin();
  char* end = std::ranges::copy(mantissa, text).out;
  text[wholes] = '.';
  if (exponent != 0) {
    *end = 'e';
    end = std::to_chars(end + 1, end + exponent_bytes, exponent).ptr;
  }
  double value = 0;
  if (std::from_chars(text, end, value).ec == std::errc()) return value;

  // It does not tell overflow from underflow, but the place of the first digit does.
  const auto leading = static_cast<std::int64_t>(mantissa.find_first_of("123456789"));
  return wholes - leading + exponent > 0 ? std::numeric_limits<double>::infinity() : 0;
}

// The power, the product and each bound are rounded once, to 64 bits or more. So the true value lies between
// the bounds, and if both round to the same double, it does too.
double try_to_round(std::uint64_t digits, std::int64_t power) {
  constexpr int widest = 310;
  constexpr long double slack = 2 * std::numeric_limits<long double>::epsilon();
  constexpr double unsure = std::numeric_limits<double>::quiet_NaN();
  static const auto powers_of_ten = [] {
    std::array<long double, 2 * widest + 1> all{};
    for (int i = -widest; i <= widest; ++i)
      all.at(widest + i) = std::strtold(("1e" + std::to_string(i)).c_str(), nullptr);
    return all;
  }();
  if (std::numeric_limits<long double>::digits < 64 || power < -widest || power > widest) return unsure;
  const long double product = static_cast<long double>(digits) * powers_of_ten[widest + power];
  const auto below = static_cast<double>(product * (1 - slack));
  return below == static_cast<double>(product * (1 + slack)) ? below : unsure;
}

std::size_t scan_short_integers(std::string_view& text, char separator, std::span<double> values) {
  constexpr std::array<double, 2> signs = {1, -1};
  std::string_view rest = text;
  std::size_t count = 0;
  for (; std::endian::native == std::endian::little && count < values.size() && rest.size() >= 8; ++count) {
    if (rest.front() == ' ') rest.remove_prefix(1);
    const std::size_t sign = rest.front() == '-' ? 1 : 0;
    std::uint32_t word = 0;
    std::memcpy(&word, rest.data() + sign, sizeof word);
    word ^= 0x30303030U;
    const std::size_t digits = std::countr_zero((word | (word + 0x76767676U)) & 0x80808080U) / 8;
    if (digits == 0 || rest[sign + digits] != separator) break;
    word <<= 32 - 8 * digits;
    word = (word * 10 + (word >> 8U)) & 0x00FF00FFU;
    values[count] = signs[sign] * static_cast<int>((word * 100 + (word >> 16U)) & 0xFFFFU);
    rest.remove_prefix(sign + digits + 1);
  }
  text = rest;
  return count;
}

Number DecimalScan::complex(double first) {
  const auto take_unit = [&] { return take('j') || take('i') || take('J') || take('I'); };
  Number value{.re = 0, .im = first, .is_complex = true};
  if (!take_unit()) {
    if (peek() == '+' && peek(1) == '-') ++next_;  // As old versions of NumPy write it.
    const bool has_sign = peek() == '+' || peek() == '-' || peek() == '\xE2';
    value.re = first;
    if (!has_sign || !real(value.im) || !take_unit()) return {.re = first};
  }
  return value;
}

}  // namespace podium::files
