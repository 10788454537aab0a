// Text as editors save it: UTF-8, UTF-16 or UTF-32, in either byte order, with or without a byte-order mark.
#pragma once

#include <string>
#include <string_view>

namespace podium::files {

/// The text as UTF-8, without a byte-order mark. The result is a view of `bytes` or, if those had to be
/// converted, of `storage`. What is no character becomes U+FFFD, so that it matters only outside comments.
std::string_view as_utf8(std::string_view bytes, std::string& storage);

}  // namespace podium::files
