// Looks through C and C++ without preprocessing it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace podium {

/// The length of the comment with which the text begins, or 0.
std::size_t comment_length(std::string_view text);
/// The length of the string, or the quotation mark as a character, with which the text begins; or 0.
std::size_t string_length(std::string_view text);

/// The names in its #include "..." lines, outside comments.
std::vector<std::string> quoted_includes(std::string_view source);

}  // namespace podium
