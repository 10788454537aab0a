#include "harness/base/unicode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace podium {
namespace {

constexpr Character replacement{.code = 0xFFFD, .bytes = "\xEF\xBF\xBD"};

constexpr bool within(std::uint32_t code, std::uint32_t first, std::uint32_t last) {
  return first <= code && code <= last;
}

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return ' ' <= c && c <= '~'; });
}

std::string spell_out_controls(std::string_view text, bool keep_line_breaks) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code == '\r' && text.starts_with('\n')) continue;
    if (code == '\n' || code == '\t') {
      out += code == '\n' && keep_line_breaks ? '\n' : ' ';
    } else if (code < ' ' || within(code, 0x7F, 0x9F)) {
      out += fmt::format("\\x{:02x}", code);
    } else if (within(code, 0x2028, 0x202E) || within(code, 0x2066, 0x2069) || within(code, 0xFFFE, 0xFFFF)) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      out += bytes;
    }
  }
  return out;
}

}  // namespace

Character take_character(std::string_view& text) {
  const std::string_view start = text;
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return {.code = lead, .bytes = start.substr(0, 1)};

  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > start.size()) return replacement;
  std::uint32_t code = lead & (0x7FU >> length);
  for (const char byte : start.substr(1, length - 1)) {
    const auto bits = static_cast<unsigned char>(byte);
    if ((bits & 0xC0U) != 0x80U) return replacement;
    code = (code << 6U) | (bits & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> least_code = {0, 0, 0x80, 0x800, 0x10000};
  if (!within(code, least_code.at(length), 0x10FFFF) || within(code, 0xD800, 0xDFFF)) return replacement;
  text.remove_prefix(length - 1);
  return {.code = code, .bytes = start.substr(0, length)};
}

std::string valid_utf8(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string out;
  while (!text.empty()) out += take_character(text).bytes;
  return out;
}

std::string printable(std::string_view text) { return spell_out_controls(text, false); }

std::string printable_lines(std::string_view text) { return spell_out_controls(text, true); }

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const std::uint32_t code = take_character(text).code;
    const bool combining = within(code, 0x300, 0x36F);
    const bool wide = within(code, 0x2E80, 0xA4CF) || within(code, 0xAC00, 0xD7A3) ||
                      within(code, 0xFF01, 0xFF60) || within(code, 0x1F300, 0x1FAFF);
    if (!combining) width += wide ? 2 : 1;
  }
  return width;
}

}  // namespace podium
