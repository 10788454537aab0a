// Plain text as LaTeX that shows just that text, under pdflatex with no package or font beyond its own.
#pragma once

#include <string>
#include <string_view>

#include "harness/report/table.hpp"

namespace podium {

/// One line, safe in a paragraph, a caption, a cell or between the braces of a pgfplots key. A character that
/// the default fonts lack is spelled out, as in "[U+4E2D]".
std::string latex_text(std::string_view text);

/// A tabular with the rules of booktabs.
std::string latex_table(const Table& table);

}  // namespace podium
