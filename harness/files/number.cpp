#include "harness/files/number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <string>

namespace podium::files {
namespace {

// The minus sign, en dash, hyphen, non-breaking hyphen and full-width minus: three bytes each.
constexpr std::array<std::string_view, 5> dashes = {"\u2212", "\u2013", "\u2010", "\u2011", "\uFF0D"};

bool all_digits(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// Drops quotes and a leading plus, and makes every minus ASCII.
std::string plain_signs(std::string_view token) {
  if (token.size() > 2 && (token.front() == '"' || token.front() == '\'') && token.back() == token.front()) {
    token = token.substr(1, token.size() - 2);
  }
  std::string text(token);
  if (std::ranges::any_of(text, [](char c) { return static_cast<unsigned char>(c) >= 0x80; })) {
    // A number has two signs at most.
    for (const std::string_view dash : dashes) {
      for (int sign = 0; sign < 2; ++sign) {
        if (const auto at = text.find(dash); at != std::string::npos) text.replace(at, dash.size(), 1, '-');
      }
    }
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  return text;
}

/// Fortran drops the E to make room for an exponent of three digits.
void restore_exponent_letter(std::string& text) {
  if (text.size() < 6) return;
  const std::size_t sign = text.size() - 4;
  const bool has_exponent = (text[sign] == '+' || text[sign] == '-') && all_digits(&text[sign + 1]);
  if (has_exponent && text.find('.') < sign && text.find_first_of("eE") == std::string::npos) {
    text.insert(sign, 1, 'e');
  }
}

}  // namespace

std::optional<double> parse_number(std::string_view token) {
  std::string text = plain_signs(token);
  for (char& c : text) {
    if (c == ',') c = '.';
    if (c == 'd' || c == 'D' || c == 'q' || c == 'Q') c = 'e';
  }
  restore_exponent_letter(text);

  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  if (error == std::errc::result_out_of_range) {
    // Unlike from_chars, strtod tells overflow from underflow.
    static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return strtod_l(text.c_str(), nullptr, c_locale);
  }
  return value;
}

bool comma_may_group_thousands(std::string_view token) {
  const std::string text = plain_signs(token);
  const std::string_view digits = std::string_view(text).substr(text.starts_with('-') ? 1 : 0);
  const std::size_t comma = digits.find(',');
  return comma >= 1 && comma <= 3 && digits.size() == comma + 4 && digits.front() != '0' &&
         all_digits(digits.substr(0, comma)) && all_digits(digits.substr(comma + 1));
}

}  // namespace podium::files
