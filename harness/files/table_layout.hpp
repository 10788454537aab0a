// Where the numbers of a table are: below which titles and header, and beside which index columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/files/read_options.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

enum class Column : std::uint8_t {
  value,
  empty,
  index,  ///< May hold anything.
  label,  ///< An index only because its first cell is a word, so a number in it shows that to be a mistake.
};

struct TableLayout {
  char delimiter = ' ';
  std::size_t offset = 0;  ///< Of the first line of numbers.
  std::vector<Column> columns;
  std::vector<std::string_view> header;  ///< Its first cells, if there is one.
  std::int64_t index_columns = 0;
  bool may_be_header = false;       ///< Whether the first line of numbers could be one.
  bool has_one_word_above = false;  ///< A title, or the name of an only column.
  std::vector<std::string> warnings;
};

/// Fails, naming the option that settles it, where the first rows leave real doubt.
TableLayout find_layout(const Scanner& text, const ReadOptions& options);

}  // namespace podium::files
