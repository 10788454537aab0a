// The grammar of numbers, in the spellings that programs write in bulk. It is on every text reader's hot
// path, and knows no locale.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace podium::files {

struct Number {
  double re = 0;
  double im = 0;
  bool is_complex = false;
};

/// A decimal mark that equals no character.
inline constexpr int no_mark = 256;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/// The double nearest to `mantissa`, digits with at most one decimal mark, times ten to the `exponent`.
double round_decimal(std::string_view mantissa, std::int64_t exponent);

/// The same for `digits` times ten to the `power`, and quicker; but NaN where it cannot be sure.
double try_to_round(std::uint64_t digits, std::int64_t power);

/// Parses integers of up to four digits for as long as each has `separator` after it, and drops them from
/// `text`. Matrices of counts, pixels or edges have so little text for an entry that they need a loop of
/// their own.
std::size_t scan_short_integers(std::string_view& text, char separator, std::span<double> values);

/// Parses a number at the start of a text, and says how many bytes it has: 0 if none stands there. What
/// overflows is infinite, and what underflows is zero.
class DecimalScan {
 public:
  DecimalScan(std::string_view text, int mark)
      : begin_(text.data()), next_(begin_), end_(begin_ + text.size()), mark_(mark) {}

  /// A real number, or a complex one as 2j, 1+2j, 1-2i or (1+2j).
  [[gnu::always_inline]] std::size_t number(Number& value) {
    const bool in_brackets = take('(');
    value = {};
    if (!real(value.re)) return 0;
    const char after = peek();
    const bool may_go_on = after == '+' || after == '-' || static_cast<unsigned char>(after) >= 'I';
    if (may_go_on) {
      // On copies, so that a real number never has to leave the registers.
      DecimalScan ahead = *this;
      const Number whole = ahead.complex(value.re);
      value = {.re = whole.re, .im = whole.im, .is_complex = whole.is_complex};
      if (whole.is_complex) next_ = ahead.next_;
    }
    if (in_brackets && !(value.is_complex && take(')'))) return 0;
    return static_cast<std::size_t>(next_ - begin_);
  }

 private:
  [[nodiscard]] char peek(std::ptrdiff_t ahead = 0) const {
    return ahead < end_ - next_ ? next_[ahead] : '\n';
  }

  bool take(char c) {
    if (peek() != c) return false;
    ++next_;
    return true;
  }

  /// Takes a plus, a minus or U+2212, and says whether it was a minus. Signs are too random to branch on.
  [[gnu::always_inline]] bool take_sign() {
    const char c = peek();
    if (c == '\xE2' && peek(1) == '\x88' && peek(2) == '\x92') {
      next_ += 3;
      return true;
    }
    next_ += static_cast<int>(c == '-') + static_cast<int>(c == '+');
    return c == '-';
  }

  /// Appends digits to `value`, which wraps round if they are many, and returns their count.
  [[gnu::always_inline]] std::int64_t take_digits(std::uint64_t& value) {
    const char* const first = next_;
    for (; next_ != end_ && is_digit(*next_); ++next_)
      value = 10 * value + static_cast<unsigned>(*next_ - '0');
    return next_ - first;
  }

  /// As take_digits, but eight at a time: pairs of digits are joined, then pairs of pairs, and so on.
  [[gnu::always_inline]] std::int64_t take_many_digits(std::uint64_t& value) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    static constexpr std::array<std::uint64_t, 9> scales = {1,      10,      100,      1000,     10000,
                                                            100000, 1000000, 10000000, 100000000};
    const char* const first = next_;
    while (std::endian::native == std::endian::little && end_ - next_ >= 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, next_, sizeof word);
      word ^= '0' * each_byte;
      const int count = std::countr_zero((word | (word + (0x80 - 10) * each_byte)) & 0x80 * each_byte) / 8;
      if (count == 0) return next_ - first;
      word <<= 64 - 8 * count;
      word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FF;
      word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFF;
      value = value * scales[count] + ((word * 10000 + (word >> 32U)) & 0xFFFFFFFF);
      next_ += count;
      if (count < 8) return next_ - first;
    }
    take_digits(value);
    return next_ - first;
  }

  /// Fortran writes D or Q for E, and drops the letter to make room for a third digit.
  [[gnu::always_inline]] std::int64_t take_exponent(bool has_mark) {
    constexpr std::int64_t beyond_any_text = std::int64_t{1} << 50;
    const char c = peek();
    const bool has_letter = (c | 0x20) == 'e' || (c | 0x20) == 'd' || (c | 0x20) == 'q';
    if (!has_letter && !(has_mark && (c == '+' || c == '-'))) return 0;

    const char* const start = next_;
    if (has_letter) ++next_;
    const bool negative = take_sign();
    const char* const first = next_;
    std::int64_t size = 0;
    for (; is_digit(peek()); ++next_) size = std::min(10 * size + (*next_ - '0'), beyond_any_text);
    if (has_letter ? next_ > first : next_ - first == 3 && peek() != mark_ && !is_letter(peek())) {
      return negative ? -size : size;
    }
    next_ = start;
    return 0;
  }

  [[gnu::always_inline]] bool real(double& value) {
    static constexpr std::array<double, 23> powers_of_ten = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                             1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                             1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    static constexpr std::array<double, 2> signs = {1, -1};
    const bool negative = take_sign();
    const char* const first = next_;
    std::uint64_t digits = 0;
    const std::int64_t wholes = take_digits(digits);
    const bool has_mark = peek() == mark_ && (mark_ == '.' || is_digit(peek(1)));
    if (has_mark) ++next_;
    const std::int64_t decimals = has_mark ? take_many_digits(digits) : 0;
    if (wholes + decimals == 0) return false;
    const std::string_view mantissa(first, static_cast<std::size_t>(next_ - first));
    const std::int64_t exponent = take_exponent(has_mark);

    // If the digits and the power of ten are both exact in a double, one operation rounds correctly.
    const std::int64_t power = exponent - decimals;
    if (wholes + decimals <= 19 && digits <= std::uint64_t{1} << 53U && power >= -22 && power <= 22) {
      const auto exact = static_cast<double>(static_cast<std::int64_t>(digits));
      value = power < 0 ? exact / powers_of_ten[-power] : exact * powers_of_ten[power];
    } else {
      value = try_to_round(digits, power);
      // Leading zeros do not make the digits wrap round.
      const bool has_wrapped =
          wholes + decimals > 19 &&
          mantissa.size() - std::min(mantissa.find_first_not_of("0.,"), mantissa.size()) > 19;
      if (has_wrapped || std::isnan(value)) value = round_decimal(mantissa, exponent);
    }
    value *= signs[negative ? 1 : 0];
    return true;
  }

  /// The complex number that begins with `first`, or just `first` if none does.
  Number complex(double first);

  const char* begin_;
  const char* next_;
  const char* end_;
  int mark_;
};

}  // namespace podium::files
