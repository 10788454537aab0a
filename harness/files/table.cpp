#include "harness/files/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/files/allocate.hpp"
#include "harness/files/cells.hpp"
#include "harness/files/number.hpp"
#include "harness/files/number_reader.hpp"
#include "harness/files/table_doubts.hpp"
#include "harness/files/table_layout.hpp"

namespace podium::files {
namespace {

std::string describe(const TableLayout& layout) {
  std::string format = "table";
  if (layout.delimiter == ',' || layout.delimiter == ';') format = "CSV";
  if (layout.delimiter == '\t' && layout.columns.size() > 1) format = "TSV";
  if (layout.has_header) format += " with a header row";
  if (layout.has_index) format += layout.has_header ? " and an index column" : " with an index column";
  return format;
}

/// The most rows that the text can hold: the lines that are not blank, each of two bytes for a value.
std::int64_t most_rows(Scanner text, std::int64_t cols) {
  const std::int64_t by_size = std::ssize(text.rest()) / (2 * cols) + 1;
  // One search for each line is quick only if all lines end in a line feed.
  const std::size_t first_return = text.rest().find('\r');
  if (first_return != std::string_view::npos && !text.rest().substr(first_return).starts_with("\r\n")) {
    return std::clamp<std::int64_t>(text.lines_left(), 1, by_size);
  }
  std::int64_t lines = 0;
  for (; text.next_token(); ++lines) {
    text.seek(text.offset() + std::min(text.rest().find('\n'), text.rest().size()));
  }
  return std::clamp<std::int64_t>(lines, 1, by_size);
}

class TableReader {
 public:
  TableReader(const Scanner& body, const TableLayout& layout, std::uint64_t max_bytes,
              const ReadOptions& options)
      : text_(body),
        layout_(layout),
        cols_(std::ranges::count(layout.columns, Column::value)),
        first_of_last_values_(layout.columns.rend() -
                              std::find_if(layout.columns.rbegin(), layout.columns.rend(),
                                           [](Column column) { return column != Column::value; })),
        numbers_(body, options, layout.delimiter == ','),
        entries_(body, {.rows = most_rows(body, cols_), .cols = cols_, .offset = body.offset()}, max_bytes) {}

  Reading read() && {
    for (Row row; !text_.rest().empty();) {
      const std::int64_t before = entries_.size();
      if (take_usual_row()) continue;
      entries_.truncate(before);
      if (take_row(text_, layout_.delimiter, row)) append(row);
    }
    const bool has_decimal_commas = numbers_.finish();
    return {.matrix = std::move(entries_).to_matrix(cols_), .has_decimal_commas = has_decimal_commas};
  }

 private:
  /// Reads a row as programs write it, without splitting it first. Stays where it is if the row is not such.
  bool take_usual_row() {
    const char delimiter = layout_.delimiter;
    const char padding = delimiter == '\t' ? ' ' : '\t';
    std::string_view rest = text_.rest();
    const auto skip_padding = [&] {
      const std::size_t before = rest.size();
      while (!rest.empty() && (rest.front() == ' ' || rest.front() == padding)) rest.remove_prefix(1);
      return rest.size() < before;
    };

    bool is_parted = true;
    const std::int64_t width = std::ssize(layout_.columns);
    for (std::int64_t i = 0; i < width; ++i) {
      if (!is_parted) return false;
      const Column column = layout_.columns[i];
      skip_padding();
      std::size_t length = 0;
      if (column == Column::value) {
        Number value;
        length = numbers_.scan(rest, value);
        if (length == 0) return false;
        entries_.append(value);
        rest.remove_prefix(length);
      } else if (column != Column::empty) {
        Scanner label = text_;
        label.seek(text_.offset_of(rest));
        const std::string_view cell = take_cell(label, delimiter);
        if (column == Column::label && is_number(cell)) fail_label();
        rest = label.rest();
      }
      is_parted = skip_padding() && delimiter == any_space;
      if (rest.starts_with(delimiter)) {
        rest.remove_prefix(1);
        is_parted = true;
      }
      if (is_parted && length <= 2 && i >= first_of_last_values_) {
        std::string_view ahead = rest;
        i += entries_.append_short_integers(ahead, delimiter, width - 1 - i);
        rest = ahead;
      }
    }
    skip_padding();
    if (!rest.empty() && !is_line_end(rest.front())) return false;
    while (!rest.empty() && is_line_end(rest.front())) rest.remove_prefix(1);
    text_.seek(text_.offset_of(rest));
    return true;
  }

  void append(const Row& row) {
    const std::vector<Column>& columns = layout_.columns;
    for (std::size_t i = 0; i < std::min(row.width, columns.size()); ++i) {
      const std::string_view cell = row.cells[i];
      if (columns[i] == Column::value && cell.empty()) fail_empty(cell);
      if (columns[i] == Column::empty && !cell.empty()) fail_empty(first_row().cells.at(i));
      if (columns[i] == Column::label && is_number(cell)) fail_label();
      if (columns[i] != Column::value) continue;
      if (!layout_.has_header && entries_.size() < cols_ && !is_number(cell)) {
        text_.fail(cell, fmt::format("{} is not a number; if this line is a header, give --header yes{}",
                                     in_quotes(cell),
                                     i == 0 ? ", or if this column names the rows, --index yes" : ""));
      }
      if (i == 0 && entries_.size() == 0 && columns.size() > 1 && !is_number(cell)) {
        text_.fail(cell, fmt::format("{} is not a number; if this column names the rows, give --index yes",
                                     in_quotes(cell)));
      }
      entries_.append(numbers_.parse(cell));
    }
    if (row.width != columns.size()) fail_width(row);
  }

  [[nodiscard]] Row first_row() const {
    Scanner top = text_;
    top.seek(layout_.offset);
    Row row;
    take_row(top, layout_.delimiter, row);
    return row;
  }

  [[noreturn]] void fail_label() const {
    const std::string_view word = first_row().first();
    text_.fail(word, fmt::format(
                         "{} is not a number, though others in its column are; if the column names the rows, "
                         "give --index yes",
                         in_quotes(word)));
  }

  [[noreturn]] void fail_empty(std::string_view cell) const {
    std::string_view hint =
        layout_.delimiter == '\t' ? "; if tabs only align it, give --delimiter space" : "";
    if (!layout_.has_header && text_.offset_of(cell) == layout_.offset)
      hint = "; if this line is a header, give --header yes";
    text_.fail(cell, fmt::format("this cell is empty, and a matrix must have every entry{}", hint));
  }

  [[noreturn]] void fail_width(const Row& row) const {
    const std::size_t width = layout_.columns.size();
    const bool may_be_decimals = layout_.delimiter == ',' && std::max(width, row.width) == 2;
    std::string_view hint =
        !layout_.has_header && entries_.size() <= 2 * cols_ ? "; if that is a header, give --header yes" : "";
    if (may_be_decimals) hint = "; if the commas are decimal marks, give --decimal comma";
    text_.fail(row.width > width ? row.cells[width] : row.cells.back(),
               fmt::format("this row has {} cell{}, but the first has {}{}", row.width,
                           row.width == 1 ? "" : "s", width, hint));
  }

  Scanner text_;
  const TableLayout& layout_;
  std::int64_t cols_;
  std::int64_t first_of_last_values_;  ///< From this column on, all hold values.
  NumberReader numbers_;
  Entries entries_;
};

}  // namespace

Reading read_table(const Scanner& text, std::uint64_t max_bytes, const ReadOptions& options) {
  const TableLayout layout = find_layout(text, options);
  Scanner body = text;
  body.seek(layout.offset);
  Reading reading = TableReader(body, layout, max_bytes, options).read();
  reading.format = describe(layout);
  reading.warnings = layout.warnings;
  note_doubts(text, layout, options, reading);
  return reading;
}

}  // namespace podium::files
