// A table of plain text, which each format escapes in its own way.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace podium {

enum class Align : std::uint8_t { left, right };

struct Column {
  std::string title;
  Align align = Align::right;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;

  void drop_empty_columns();
};

struct CaptionedTable {
  Table table;
  std::string caption;
};

/// Aligned columns for a terminal.
std::string plain_table(const Table& table);

}  // namespace podium
