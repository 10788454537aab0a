// One whole token as a number, in every spelling that people and programs use.
#pragma once

#include <optional>
#include <string_view>

#include "harness/files/decimal.hpp"

namespace podium::files {

/// Beyond DecimalScan: quotes, any dash as a minus, grouped thousands, 1 + 2i and (1,2). `mark` is a point or
/// a comma, and the other one may group. NaN, Inf and the words for a missing value give NaN.
std::optional<Number> parse_number(std::string_view token, char mark);

/// With whichever mark makes a number of it.
std::optional<Number> parse_number(std::string_view token);

/// The token without one pair of quotes, and without the spaces inside them.
std::string_view unquoted(std::string_view token);

/// The value of a token that has nothing but digits, and few enough of them.
std::optional<std::int64_t> parse_digits(std::string_view token);

bool equals_in_any_case(std::string_view text, std::string_view lower_case);

}  // namespace podium::files
