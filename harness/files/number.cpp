#include "harness/files/number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <string>

namespace podium::files {
namespace {

using namespace std::string_view_literals;

// The minus sign, en dash, hyphen, non-breaking hyphen and full-width minus: three bytes each.
constexpr std::array dashes = {"\u2212"sv, "\u2013"sv, "\u2010"sv, "\u2011"sv, "\uFF0D"sv};
// Apostrophes, and the no-break, narrow and thin spaces. A plain space may as well part two numbers.
constexpr std::array group_marks = {"'"sv, "\u2019"sv, "\u00A0"sv, "\u202F"sv, "\u2009"sv};
constexpr std::array missing_values = {"NA"sv, "N/A"sv, "n/a"sv, "NULL"sv, "null"sv, "None"sv, "\u221E"sv};

/// With ASCII for every minus, and no spaces round a sign.
std::string plain_signs(std::string_view token) {
  std::string text;
  while (!token.empty()) {
    const bool is_dash = static_cast<unsigned char>(token[0]) >= 0x80 &&
                         std::ranges::any_of(dashes, [&](auto dash) { return token.starts_with(dash); });
    const char c = is_dash ? '-' : token[0];
    token.remove_prefix(is_dash ? 3 : 1);
    // Only an imaginary part may stand apart: 1 -2 is two numbers.
    if ((c == '+' || c == '-') &&
        token.substr(token.size() - std::min<std::size_t>(token.size(), 2)).find_first_of("ijIJ") !=
            std::string_view::npos) {
      while (text.ends_with(' ')) text.pop_back();
      while (token.starts_with(' ')) token.remove_prefix(1);
    }
    text += c;
  }
  if (text.ends_with("im")) text.pop_back();  // Julia's unit.
  return text;
}

bool is_not_finite(std::string_view text) {
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  if (std::ranges::count(missing_values, text) > 0) return true;
  const std::string_view word = text.substr(0, text.find_first_of("+-("));
  return equals_in_any_case(word, "nan") || equals_in_any_case(word, "inf") ||
         equals_in_any_case(word, "infinity");
}

/// The text without `group` in its whole part, if that parts it into thousands; else the text as it is.
std::string ungrouped(const std::string& text, std::string_view group) {
  const auto digits_from = [&](std::size_t at) {
    return std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
  };
  const std::size_t sign = text.starts_with('+') || text.starts_with('-') ? 1 : 0;
  const std::size_t leading = digits_from(sign);
  if (leading < 1 || leading > 3 || text[sign] == '0') return text;
  std::size_t at = sign + leading;
  std::string joined = text.substr(0, at);
  for (; text.compare(at, group.size(), group) == 0; at += group.size() + 3) {
    if (digits_from(at + group.size()) != 3) return text;
    joined.append(text, at + group.size(), 3);
  }
  return joined + text.substr(at);
}

std::optional<double> parse_as_c(std::string_view text) {
  double value = 0;
  if (text.empty() || is_letter(text.back()) || text.back() == ')') return std::nullopt;  // Such as inf.
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  // from_chars does not tell overflow from underflow.
  return error == std::errc() ? value : std::strtod(std::string(text).c_str(), nullptr);
}

/// Fortran writes D or Q for E, and drops the letter to make room for a third digit. 2024Q1 is a quarter.
std::optional<double> parse_real(std::string_view token, char mark) {
  if (token.starts_with('+') && !token.starts_with("+-")) token.remove_prefix(1);
  std::string text(token);
  bool has_mark = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '.' || c == ',') {
      if (c != mark || (c == ',' && !is_digit(text[i + 1]))) return std::nullopt;
      text[i] = '.';
      has_mark = true;
    } else if (c == 'd' || c == 'D' || (has_mark && (c == 'q' || c == 'Q'))) {
      text[i] = 'e';
    } else if (has_mark && (c == '+' || c == '-') && i + 4 == text.size() && !is_letter(text[i - 1])) {
      text.insert(text.end() - 4, 'e');
    }
  }
  return parse_as_c(text);
}

/// 2j, 1+2j, 1-2i or (1+2j); or (1,2), as C++ and Fortran write it.
std::optional<Number> parse_complex(std::string_view text, char mark) {
  const auto join = [](std::optional<double> re, std::optional<double> im) {
    return re && im ? std::optional(Number{.re = *re, .im = *im, .is_complex = true}) : std::nullopt;
  };
  const bool in_brackets = text.starts_with('(') && text.ends_with(')');
  if (in_brackets) text = text.substr(1, text.size() - 2);
  if (text.empty() || "ijIJ"sv.find(text.back()) == std::string_view::npos) {
    const std::size_t comma = text.find(',');
    if (!in_brackets || comma == std::string_view::npos) return std::nullopt;
    return join(parse_real(unquoted(text.substr(0, comma)), '.'),
                parse_real(unquoted(text.substr(comma + 1)), '.'));
  }
  text.remove_suffix(1);
  std::size_t sign = text.find_last_of("+-");
  if (sign != std::string_view::npos && sign > 0 && is_letter(text[sign - 1]))
    sign = text.find_last_of("+-", sign - 1);
  if (sign == std::string_view::npos || sign == 0) return join(0, parse_real(text, mark));
  const bool has_plus = text[sign - 1] == '+' && text[sign] == '-';  // Old versions of NumPy write 1+-2j.
  return join(parse_real(text.substr(0, sign - (has_plus ? 1 : 0)), mark),
              parse_real(text.substr(sign), mark));
}

}  // namespace

std::optional<Number> parse_number(std::string_view token, char mark) {
  token = unquoted(token);
  std::optional<double> real = mark == '.' ? parse_as_c(token) : std::nullopt;
  if (!real) real = parse_real(token, mark);
  if (real) return Number{.re = *real};

  std::string text = plain_signs(token);
  if (const auto value = parse_complex(text, mark)) return value;
  if (is_not_finite(text)) return Number{.re = std::numeric_limits<double>::quiet_NaN()};
  const auto* const group =
      std::ranges::find_if(group_marks, [&](auto one) { return text.find(one) != std::string::npos; });
  text = ungrouped(text, group != group_marks.end() ? *group : (mark == '.' ? "," : "."));
  real = parse_real(text, mark);
  return real ? Number{.re = *real} : parse_complex(text, mark);
}

std::optional<Number> parse_number(std::string_view token) {
  const auto value = parse_number(token, '.');
  return value ? value : parse_number(token, ',');
}

std::string_view unquoted(std::string_view token) {
  if (token.size() >= 2 && (token.front() == '"' || token.front() == '\'') && token.back() == token.front()) {
    token = token.substr(1, token.size() - 2);
  }
  while (token.starts_with(' ')) token.remove_prefix(1);
  while (token.ends_with(' ')) token.remove_suffix(1);
  return token;
}

std::optional<std::int64_t> parse_digits(std::string_view token) {
  if (token.empty() || token.size() > 18 || !std::ranges::all_of(token, is_digit)) return std::nullopt;
  std::int64_t value = 0;
  std::from_chars(token.data(), token.data() + token.size(), value);
  return value;
}

bool equals_in_any_case(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {}, [](char c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; });
}

}  // namespace podium::files
