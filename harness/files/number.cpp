#include "harness/files/number.hpp"

#include <charconv>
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

std::optional<Number> scan_all(std::string_view text, int mark) {
  Number value;
  if (text.empty() || DecimalScan(text, mark).number(value) != text.size()) return std::nullopt;
  return value;
}

/// (re,im), as C++ and Fortran write it.
std::optional<Number> parse_pair(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (!text.starts_with('(') || !text.ends_with(')') || comma == std::string_view::npos) return std::nullopt;
  const auto re = scan_all(unquoted(text.substr(1, comma - 1)), '.');
  const auto im = scan_all(unquoted(text.substr(comma + 1, text.size() - comma - 2)), '.');
  if (!re || !im || re->is_complex || im->is_complex) return std::nullopt;
  return Number{.re = re->re, .im = im->re, .is_complex = true};
}

}  // namespace

std::optional<Number> parse_number(std::string_view token, char mark) {
  token = unquoted(token);
  if (const auto value = scan_all(token, mark)) return value;

  const std::string text = plain_signs(token);
  if (is_not_finite(text)) return Number{.re = std::numeric_limits<double>::quiet_NaN()};
  if (const auto value = parse_pair(text)) return value;
  if (const auto value = scan_all(ungrouped(text, mark == '.' ? "," : "."), mark)) return value;
  for (const std::string_view group : group_marks) {
    if (text.find(group) != std::string::npos) return scan_all(ungrouped(text, group), mark);
  }
  return std::nullopt;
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
