// C's arithmetic on whole numbers and macros, for declarations and for the conditions of a sweep.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace podium {

/// Each value is an expression in its turn.
using Macros = std::map<std::string, std::string>;

/// Takes decimal numbers, true, false, macros, brackets, and C's unary and binary operators. Throws
/// UsageError for anything else, and for a division by zero or an overflow that && and || do not skip.
std::int64_t value_of(std::string_view expression, const Macros& macros);

/// Adds NAME or NAME=VALUE, as it stands after a compiler's -D.
void define_macro(std::string_view definition, Macros& macros);

}  // namespace podium
