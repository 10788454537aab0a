// Text of unknown origin, such as a file's name or a compiler's output, made safe to store and to show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace podium {

struct Character {
  std::uint32_t code = 0;
  std::string_view bytes;
};

/// Removes the first character from `text`, which must not be empty; or one byte, for which it gives U+FFFD.
Character take_character(std::string_view& text);

/// Replaces each byte that is not part of well-formed UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view text);

/// Valid UTF-8 on one line, with control characters and direction overrides spelled out, as in "\x1b".
std::string printable(std::string_view text);

/// As printable(), but line breaks stay.
std::string printable_lines(std::string_view text);

/// The columns that printable text fills on a terminal.
std::size_t display_width(std::string_view text);

}  // namespace podium
