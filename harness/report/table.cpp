#include "harness/report/table.hpp"

#include <algorithm>
#include <cstddef>

#include "harness/base/unicode.hpp"

namespace podium {

void Table::drop_empty_columns() {
  for (std::size_t column = columns.size(); column-- > 0;) {
    if (!std::ranges::all_of(rows, [&](const auto& row) { return row[column].empty(); })) continue;
    const auto offset = static_cast<std::ptrdiff_t>(column);
    columns.erase(columns.begin() + offset);
    for (auto& row : rows) row.erase(row.begin() + offset);
  }
}

std::string plain_table(const Table& table) {
  std::vector<std::vector<std::string>> lines(1);
  for (const Column& column : table.columns) lines.front().push_back(column.title);
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());

  std::vector<std::size_t> widths(table.columns.size());
  for (auto& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      line[i] = printable(line[i]);
      widths[i] = std::max(widths[i], display_width(line[i]));
    }
  }

  std::string out;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - display_width(line[i]), ' ');
      out += table.columns[i].align == Align::left ? line[i] + padding : padding + line[i];
      out += "  ";
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

}  // namespace podium
