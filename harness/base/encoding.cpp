#include "harness/base/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "harness/base/posix.hpp"

namespace podium::files {
namespace {

using namespace std::string_view_literals;

struct WideEncoding {
  const char* name;
  std::string_view mark;
  std::string_view two_characters;  ///< Of ASCII, as x. They give the encoding away if there is no mark.

  [[nodiscard]] bool matches(std::string_view bytes) const {
    const auto as_pattern = [](char c) { return c >= '\t' && c <= '~' ? 'x' : c; };
    return bytes.starts_with(mark) ||
           std::ranges::equal(bytes.substr(0, two_characters.size()), two_characters, {}, as_pattern);
  }
};

// UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
constexpr std::array<WideEncoding, 4> wide_encodings = {{{"UTF-32LE", "\xFF\xFE\0\0"sv, "x\0\0\0x\0\0\0"sv},
                                                         {"UTF-32BE", "\0\0\xFE\xFF"sv, "\0\0\0x\0\0\0x"sv},
                                                         {"UTF-16LE", "\xFF\xFE", "x\0x\0"sv},
                                                         {"UTF-16BE", "\xFE\xFF", "\0x\0x"sv}}};

std::string convert(std::string_view bytes, const WideEncoding& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw_system_error("convert text to UTF-8");
  const std::unique_ptr<void, int (*)(iconv_t)> guard(converter, iconv_close);
  std::string text;
  std::array<char, 65536> block{};
  while (!bytes.empty()) {
    char* in = const_cast<char*>(bytes.data());
    char* out = block.data();
    std::size_t left = bytes.size();
    std::size_t room = block.size();
    const bool is_stuck = iconv(converter, &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG;
    text.append(block.data(), out);
    if (is_stuck) text += "\uFFFD";
    bytes.remove_prefix(bytes.size() - left + (is_stuck ? std::min(left, encoding.mark.size()) : 0));
  }
  return text;
}

}  // namespace

std::string_view as_utf8(std::string_view bytes, std::string& storage) {
  const auto* const wide =
      std::ranges::find_if(wide_encodings, [&](auto& one) { return one.matches(bytes); });
  if (wide != wide_encodings.end()) bytes = storage = convert(bytes, *wide);
  while (bytes.starts_with("\uFEFF")) bytes.remove_prefix(3);
  return bytes;
}

}  // namespace podium::files
