#include "harness/files/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/format.hpp"
#include "harness/files/allocate.hpp"
#include "harness/files/cells.hpp"
#include "harness/files/number.hpp"
#include "harness/files/number_reader.hpp"
#include "harness/files/table_doubts.hpp"

namespace podium::files {
namespace {

std::string describe(const TableLayout& layout) {
  std::string format = "table";
  if (layout.delimiter == ',' || layout.delimiter == ';') format = "CSV";
  if (layout.delimiter == '\t' && layout.columns.size() > 1) format = "TSV";
  if (!layout.header.empty()) format += " with a header row";
  if (layout.index_columns == 0) return format;
  return format + (layout.header.empty() ? " with " : " and ") +
         (layout.index_columns == 1 ? "an index column" : counted(layout.index_columns, "index column"));
}

/// The most rows that the text can hold: its lines, each of two bytes for a value.
std::int64_t most_rows(const Scanner& text, std::int64_t cols) {
  return std::clamp<std::int64_t>(text.lines_left(), 1, std::ssize(text.rest()) / (2 * cols) + 1);
}

class TableReader {
 public:
  TableReader(const Scanner& body, const TableLayout& layout, std::uint64_t max_bytes,
              const ReadOptions& options)
      : body_(body),
        text_(body),
        layout_(layout),
        options_(options),
        cols_(std::ranges::count(layout.columns, Column::value)),
        numbers_(body, options),
        values_(body, {.rows = most_rows(body, cols_), .cols = cols_, .offset = body.offset()}, max_bytes) {
    take_row(text_, layout.delimiter, first_);
  }

  /// The lines from `top` to the body are looked at for their comments.
  Reading read(std::size_t top) && {
    std::int64_t empty_rows = 0;
    text_.seek(top);
    for (Row row; !text_.rest().empty();) {
      if (text_.offset() > layout_.offset && take_usual_row()) continue;
      const bool is_quoted = text_.rest().starts_with('"');
      const bool is_filled = take_row(text_, layout_.delimiter, row);
      seen_.note(row, layout_);
      if (row.offset < layout_.offset) continue;
      if (is_filled) append(row);
      if (!is_filled && (row.extent > 1 || is_quoted)) ++empty_rows;
    }

    Reading reading{.matrix = std::move(values_).to_matrix(cols_),
                    .format = describe(layout_),
                    .left_out = text_.lines_above(layout_.offset),
                    .warnings = layout_.warnings};
    for (std::int64_t i = 1; i <= layout_.index_columns; ++i)
      reading.left_out.push_back(fmt::format("column {}", first_.lead + i));
    if (empty_rows > 0) reading.left_out.push_back(counted(empty_rows, "empty row"));
    numbers_.finish(reading);
    note_doubts(body_, layout_, seen_, options_, reading);
    return reading;
  }

 private:
  /// Most rows need not be split into cells. If this one must, the cursor stays.
  bool take_usual_row() {
    Scanner cursor = text_;
    std::string_view name;
    for (const Column column : std::span(layout_.columns).first(layout_.columns.size() - cols_)) {
      const std::string_view cell = take_cell(cursor, layout_.delimiter);
      if (column == Column::value || (column == Column::empty) != cell.empty() ||
          (column == Column::label && is_number(cell)) || !cursor.rest().starts_with(layout_.delimiter))
        return false;
      cursor.seek(cursor.offset() + 1);
      if (name.empty()) name = cell;
    }
    usual_.resize(cols_);
    if (!numbers_.parse_usual_line(cursor.take_line(), layout_.delimiter, usual_)) return false;
    for (const Number& value : usual_) values_.append(value);
    seen_.note_data(text_.offset(), name);
    text_ = cursor;
    text_.skip_line();
    return true;
  }

  void append(const Row& row) {
    const std::vector<Column>& columns = layout_.columns;
    for (std::size_t i = 0; i < std::min(row.extent, columns.size()); ++i) {
      const std::string_view cell = row.cells[i];
      if (columns[i] == Column::empty) {
        if (!cell.empty()) fail_empty(first_.cells.at(i), row);
      } else if (columns[i] != Column::value) {
        if (columns[i] == Column::label && is_number(cell)) fail_label();
      } else if (cell.empty()) {
        fail_empty(cell, row);
      } else if (row.offset == first_.offset && !is_value(cell)) {
        text_.fail(cell, in_quotes(cell) + " is not a number" + header_hint(layout_.may_be_header));
      } else {
        values_.append(numbers_.parse(cell));
      }
    }
    if (row.width > columns.size() || row.extent < columns.size()) fail_width(row);
  }

  [[noreturn]] void fail_label() const {
    text_.fail(first_.first(),
               fmt::format("{} is not a number, though others in its column are{}", in_quotes(first_.first()),
                           values_.size() > cols_ || !layout_.header.empty()
                               ? "; if the column names the rows, give --index yes"
                               : header_hint(layout_.may_be_header)));
  }

  static std::string header_hint(bool applies) {
    return applies ? "; if the first line is a header, give --header yes" : "";
  }

  [[noreturn]] void fail_empty(std::string_view cell, const Row& row) const {
    const bool may_align = layout_.delimiter == '\t' && row.extent != first_.extent;
    text_.fail(cell, "this cell is empty, and a matrix must have every entry" +
                         (may_align ? "; if tabs only align it, give --delimiter space"
                                    : header_hint(layout_.may_be_header &&
                                                  text_.offset_of(cell) == layout_.offset)));
  }

  [[noreturn]] void fail_width(const Row& row) const {
    const std::size_t width = layout_.columns.size();
    const bool is_size = layout_.may_be_header && width == 2 && parse_digits(first_.cells[1]) == row.width &&
                         parse_digits(first_.cells[0]) == body_.lines_left() - 1;
    const bool may_be_decimals = layout_.delimiter == ',' && std::max(width, row.width) == 2;
    text_.fail(row.width > width ? row.cells[width] : row.filled().back(),
               fmt::format("this row has {}, but the first has {}{}", counted(row.width, "cell"), width,
                           may_be_decimals ? "; if the commas are decimal marks, give --decimal comma"
                                           : header_hint(is_size)));
  }

  Scanner body_;
  Scanner text_;
  const TableLayout& layout_;
  const ReadOptions& options_;
  std::int64_t cols_;
  NumberReader numbers_;
  MatrixBuilder values_;
  Row first_;
  std::vector<Number> usual_;
  Sightings seen_;
};

}  // namespace

Reading read_table(const Scanner& text, std::uint64_t max_bytes, const ReadOptions& options) {
  const TableLayout layout = find_layout(text, options);
  Scanner body = text;
  body.seek(layout.offset);
  return TableReader(body, layout, max_bytes, options).read(text.offset());
}

}  // namespace podium::files
