// Plain text as one cell of a CSV file.
#pragma once

#include <string>
#include <string_view>

namespace podium {

/// A spreadsheet takes a cell that begins with = + - or @ for a formula, unless an apostrophe comes first.
std::string csv_text(std::string_view content);

}  // namespace podium
