#include "harness/results/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "harness/base/unicode.hpp"

namespace podium {

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ": ";
  after_key_ = true;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  literal("\"");
  const auto is_plain = [](char c) { return ' ' <= c && c <= '~' && c != '"' && c != '\\' && c != '<'; };
  const auto plain_size = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
  text_ += text.substr(0, plain_size);
  for (const char c : valid_utf8(text.substr(plain_size))) {
    if (c == '"' || c == '\\') {
      text_ += {'\\', c};
    } else if (c == '\n') {
      text_ += "\\n";
    } else if (c == '<' || static_cast<unsigned char>(c) < ' ') {
      text_ += fmt::format("\\u{:04x}", static_cast<unsigned char>(c));
    } else {
      text_ += c;
    }
  }
  text_ += '"';
}

void JsonWriter::value(double number) {
  std::array<char, 32> digits{};
  const auto written = std::to_chars(digits.begin(), digits.end(), number);
  literal(std::isfinite(number) ? std::string_view(digits.begin(), written.ptr) : "null");
}

void JsonWriter::value(const Interval& interval) { value(std::vector{interval.low, interval.high}); }

void JsonWriter::begin_item() {
  if (std::exchange(after_key_, false) || depth_ == 0) return;
  const bool indented = depth_ <= indented_levels_;
  if (!std::exchange(first_item_, false)) text_ += indented ? "," : ", ";
  if (indented) break_line();
}

void JsonWriter::break_line() {
  text_ += '\n';
  text_.append(2 * depth_, ' ');
}

void JsonWriter::literal(std::string_view token) {
  begin_item();
  text_ += token;
}

void JsonWriter::open(char bracket) {
  begin_item();
  text_ += bracket;
  ++depth_;
  first_item_ = true;
}

void JsonWriter::close(char bracket) {
  const bool indented = depth_-- <= indented_levels_;
  if (!std::exchange(first_item_, false) && indented) break_line();
  text_ += bracket;
}

}  // namespace podium
