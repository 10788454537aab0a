// Plain text inside HTML and SVG.
#pragma once

#include <string>
#include <string_view>

namespace podium {

/// Safe between tags and in a quoted attribute. Line breaks stay.
std::string markup_text(std::string_view text);

}  // namespace podium
