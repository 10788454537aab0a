#include "harness/report/csv_text.hpp"

#include "harness/base/unicode.hpp"

namespace podium {

std::string csv_text(std::string_view content) {
  std::string cell = printable(content);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").find(cell[first]) != std::string_view::npos)
    cell.insert(0, "'");
  if (cell.find_first_of(",;\" ") == std::string::npos) return cell;

  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace podium
