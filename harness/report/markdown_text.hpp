// Plain text as GitHub-flavoured Markdown that shows just that text.
#pragma once

#include <string>
#include <string_view>

#include "harness/report/table.hpp"

namespace podium {

/// One line, safe in a paragraph, a heading, a list item or a table's cell.
std::string markdown_text(std::string_view text);

/// A fenced block that no line of `text` can close.
std::string markdown_code_block(std::string_view text);

std::string markdown_table(const Table& table);

}  // namespace podium
