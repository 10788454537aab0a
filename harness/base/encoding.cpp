#include "harness/base/encoding.hpp"

#include <array>
#include <cstddef>

namespace podium::files {
namespace {

constexpr char32_t byte_order_mark = 0xFEFF;
constexpr char32_t replacement = 0xFFFD;

struct WideEncoding {
  std::size_t unit_bytes;
  bool big_endian;

  [[nodiscard]] char32_t unit(std::string_view bytes, std::size_t index) const {
    char32_t value = 0;
    for (std::size_t i = 0; i < unit_bytes; ++i) {
      const char byte = bytes[index * unit_bytes + (big_endian ? i : unit_bytes - 1 - i)];
      value = value << 8 | static_cast<unsigned char>(byte);
    }
    return value;
  }

  /// Without a mark, two leading ASCII characters give the encoding away.
  [[nodiscard]] bool matches(std::string_view bytes) const {
    const auto is_ascii = [&](std::size_t i) { return unit(bytes, i) >= '\t' && unit(bytes, i) <= '~'; };
    if (bytes.size() >= unit_bytes && unit(bytes, 0) == byte_order_mark) return true;
    return bytes.size() >= 2 * unit_bytes && is_ascii(0) && is_ascii(1);
  }
};

// UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
constexpr std::array<WideEncoding, 4> wide_encodings = {{{4, false}, {4, true}, {2, false}, {2, true}}};

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  constexpr std::array<char32_t, 4> lead_bits = {0, 0xC0, 0xE0, 0xF0};
  std::size_t trailing = 1;
  if (code >= 0x800) trailing = code < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>(lead_bits.at(trailing) | code >> (6 * trailing)));
  while (trailing-- > 0) text.push_back(static_cast<char>(0x80 | (code >> (6 * trailing) & 0x3F)));
}

std::string convert(std::string_view bytes, const WideEncoding& encoding) {
  const std::size_t units = bytes.size() / encoding.unit_bytes;
  std::string text;
  text.reserve(units);
  for (std::size_t i = 0; i < units; ++i) {
    char32_t code = encoding.unit(bytes, i);
    if (code >> 10 == 0xD800 >> 10 && i + 1 < units && encoding.unit(bytes, i + 1) >> 10 == 0xDC00 >> 10) {
      code = 0x10000 + ((code & 0x3FF) << 10) + (encoding.unit(bytes, ++i) & 0x3FF);
    }
    const bool is_character = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
    append_utf8(text, is_character ? code : replacement);
  }
  if (bytes.size() % encoding.unit_bytes != 0) append_utf8(text, replacement);
  return text;
}

}  // namespace

std::string_view as_utf8(std::string_view bytes, std::string& storage) {
  for (const WideEncoding& encoding : wide_encodings) {
    if (!encoding.matches(bytes)) continue;
    storage = convert(bytes, encoding);
    bytes = storage;
    break;
  }
  while (bytes.starts_with("\uFEFF")) bytes.remove_prefix(3);
  return bytes;
}

}  // namespace podium::files
