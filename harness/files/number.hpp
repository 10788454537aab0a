// One number as people and programs spell it, whatever the locale of this process.
#pragma once

#include <optional>
#include <string_view>

namespace podium::files {

/// Beyond C's decimal notation: a leading plus, a Unicode minus, quotes, a decimal comma, and Fortran's
/// 1.5D-02 and 1.5-102. NaN and Inf are returned as such; what overflows is Inf and what underflows is zero.
std::optional<double> parse_number(std::string_view token);

/// Whether the token's comma might group thousands, as in 1,234 but not in 0,234 or 1,23.
bool comma_may_group_thousands(std::string_view token);

}  // namespace podium::files
