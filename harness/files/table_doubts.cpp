#include "harness/files/table_doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/files/number.hpp"

namespace podium::files {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

void warn(const Scanner& text, std::string_view token, std::string_view message, Reading& reading) {
  reading.warnings.push_back(text.located(text.offset_of(token), message));
}

/// Nobody writes the second of two numbers as 05, or the first as -0.
bool looks_like_one_number(std::string_view line) {
  const std::size_t sign = line.starts_with('-') ? 1 : 0;
  const std::size_t comma = line.find(',');
  const std::string_view second = line.substr(comma + 1);
  const bool is_padded = second.size() > 1 && second[0] == '0' && is_digit(second[1]) &&
                         (line[sign] != '0' || comma == sign + 1);
  return is_padded || line.starts_with("-0,");
}

/// Each line of two cells may be one number whose comma is its decimal mark, or groups its thousands.
void doubt_two_columns(Scanner body, const TableLayout& layout, const ReadOptions& options,
                       Reading& reading) {
  std::string_view telling;
  std::string_view suggestive;
  bool commas_may_be_decimal = !options.decimal_mark;
  while (body.next_token()) {
    const std::string_view line = body.take_token();
    if (line.find(',') == npos || line.find_first_not_of("0123456789-.,") != npos) return;
    if (!(options.decimal_mark ? parse_number(line, *options.decimal_mark) : parse_number(line))) return;
    commas_may_be_decimal = commas_may_be_decimal && parse_number(line, ',');
    if (telling.empty() && (looks_like_one_number(line) || body.rest().starts_with(';'))) telling = line;
    if (suggestive.empty() && (layout.has_one_word_above || line.find('.') != npos)) suggestive = line;
  }
  reading.may_be_one_column = commas_may_be_decimal;
  const std::string_view line = telling.empty() ? suggestive : telling;
  if (line.empty()) return;
  const bool groups = options.decimal_mark || line.find('.', line.find(',')) != npos;
  const std::string doubt =
      fmt::format("{} may be two numbers or one; give --delimiter comma for two, or {} for one",
                  in_quotes(line), groups ? "--delimiter space" : "--decimal comma");
  if (!telling.empty()) body.fail(line, doubt);
  warn(body, line, doubt + ". It was read as two", reading);
}

/// Where semicolons part the cells, 1.234 is often a thousand and more.
void doubt_points(const Scanner& body, Reading& reading) {
  const std::string_view text = body.rest();
  std::string_view first;
  for (std::size_t point = text.find('.'); point != npos; point = text.find('.', point + 1)) {
    const std::size_t start = text.substr(0, point).find_last_not_of(digits) + 1;
    const std::string_view number = text.substr(start, text.find_first_not_of(digits, point + 1) - start);
    if (!parse_number(number, ',')) return;
    if (first.empty()) first = number;
  }
  if (first.empty()) return;
  warn(body, first,
       fmt::format("the point in {} was read as a decimal mark; if it groups thousands, give --decimal comma",
                   in_quotes(first)),
       reading);
}

/// Spaces may part numbers, or group the thousands of one on each line or between tabs.
void doubt_spaces(Scanner body, Reading& reading) {
  const std::string_view first = Scanner(body).take_line();
  if (reading.matrix.cols == 1) {
    const std::int64_t groups = body.tokens_left_on_line();
    if (groups < 2 || body.rest().find_first_of(".,") != npos ||
        body.tokens_left() != groups * reading.matrix.rows)
      return;
    return warn(body, first,
                "the spaces were read as grouping thousands; if they part numbers, give --delimiter space",
                reading);
  }
  while (body.next_token()) {
    std::string line(body.take_line().substr(0, 4096));
    std::ranges::replace(line, ' ', '\'');
    Scanner cells("", line);
    Row row;
    take_row(cells, '\t', row);
    if (line.find('\'') == npos || !std::ranges::all_of(row.filled(), is_number)) return;
  }
  warn(body, first, "the spaces were read as parting numbers; if they group thousands, remove them", reading);
}

/// A row whose label is such as #2, cells such as % 7, or a spreadsheet's ### for each number that is too
/// wide.
bool comment_could_be_data(const Row& row, const TableLayout& layout) {
  if (row.extent > (layout.delimiter == any_space ? 0 : 1) || row.width > 0)
    return std::ranges::none_of(row.comment, is_letter) && row.comment != "//" && row.comment.size() > 1;
  const std::size_t first_end = row.comment.find(layout.delimiter);
  if (first_end == npos || (first_end == 1 && layout.delimiter == any_space)) return false;
  if (row.comment.starts_with("###") &&
      row.comment.find_first_not_of(std::string{'#', ' ', layout.delimiter}) == npos &&
      std::ranges::count(row.comment, layout.delimiter) + 1 >= std::ssize(layout.columns))
    return true;
  Scanner after("", row.comment.substr(first_end + 1));
  Row rest;
  return take_row(after, layout.delimiter, rest) && rest.width + 1 == layout.columns.size() &&
         std::ranges::all_of(rest.filled(), is_number);
}

bool names_total(std::string_view cell) {
  constexpr std::array<std::string_view, 11> names = {
      "totals", "subtotal", "count", "sum", "all", "mean", "average", "summe", "gesamt", "totale", "totaal"};
  const std::string_view name = unquoted(cell).substr(0, unquoted(cell).find(':'));
  return equals_in_any_case(name.substr(0, name.find(' ')), "total") ||
         equals_in_any_case(name.substr(name.rfind(' ') + 1), "total") ||
         std::ranges::any_of(names, [&](auto known) { return equals_in_any_case(name, known); });
}

/// Whether the last of `count` lines of `length` values is the sum of the others, but for rounding.
bool ends_with_sums(const std::vector<double>& values, std::int64_t count, std::int64_t step,
                    std::int64_t length, std::int64_t stride) {
  bool has_sum = false;
  for (std::int64_t j = 0; j < length; ++j) {
    const double last = values[(count - 1) * step + j * stride];
    double rest = last;
    for (std::int64_t i = 0; i + 1 < count; ++i) rest -= values[i * step + j * stride];
    if (std::fabs(rest) > (length > 2 ? 5e-3 : 1e-9) * std::fabs(last)) return false;
    has_sum = has_sum || last != 0;
  }
  return has_sum && length > 1;
}

/// By its name, or by its values in any language. Without names, a sum of two is more likely a dependent row.
void doubt_totals(const Scanner& body, const TableLayout& layout, const Sightings& seen, Reading& reading) {
  const FileMatrix& a = reading.matrix;
  const std::int64_t fewest = layout.header.empty() && layout.index_columns == 0 ? 4 : 3;
  Scanner cursor = body;
  cursor.seek(seen.last_row);
  Row last;
  take_row(cursor, layout.delimiter, last);
  const auto note = [&](std::string_view what, std::string_view cell) {
    warn(body, cell,
         fmt::format("the {} with {} looks like a total, but was read as data; delete it if it is one", what,
                     in_quotes(cell)),
         reading);
  };
  if (!seen.total.empty() ||
      (!a.is_complex && a.rows >= fewest && ends_with_sums(a.values, a.rows, a.cols, a.cols, 1)))
    note("row", seen.total.empty() ? last.first() : seen.total);
  if (const auto named = std::ranges::find_if(layout.header, names_total); named != layout.header.end()) {
    note("column", *named);
  } else if (!a.is_complex && a.cols >= fewest && ends_with_sums(a.values, a.cols, 1, a.rows, a.cols)) {
    note("column", last.filled().back());
  }
}

/// The first row may give the size of the rest: 'rows columns', or 'rows columns entries' as in Matrix
/// Market. MATLAB and Armadillo list a sparse matrix's entries without that line.
void doubt_sizes(const Scanner& body, const TableLayout& layout, Reading& reading) {
  const FileMatrix& a = reading.matrix;
  const auto at = [&](std::int64_t i, std::int64_t j) { return a.values[i * a.cols + j]; };
  const auto others = static_cast<double>(a.rows - 1);
  if (layout.may_be_header && a.cols == 2 && a.rows > 2 && at(0, 0) == others && at(0, 1) == 2)
    warn(body, body.rest(), "this line was read as data; if it gives the size, give --header yes", reading);
  if (a.cols != 3 || a.rows < 2) return;
  bool has_size = layout.may_be_header && at(0, 2) == others;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    for (const int j : {0, 1}) {
      if (at(i, j) < 0 || at(i, j) != std::floor(at(i, j))) return;
      has_size = has_size && at(i, j) >= 1 && at(i, j) <= at(0, j);
    }
  }
  const bool is_likely = a.rows > 3 && body.rest().find('.') != npos;
  if (!has_size && is_likely && reading.warnings.empty()) {
    warn(body, body.rest(),
         "this was read as three columns; if each line is a row, a column and an entry, save it as Matrix "
         "Market",
         reading);
  }
  if (!has_size) return;
  const std::string doubt =
      "this looks like Matrix Market without its banner; if it is, add one such as '%%MatrixMarket matrix "
      "coordinate real general', or 'symmetric' for one triangle; if it is a table, give --header no";
  if (is_likely) body.fail(body.offset(), doubt);
  warn(body, body.rest(), doubt, reading);
}

}  // namespace

void Sightings::note(const Row& row, const TableLayout& layout) {
  if (comment.empty() && !row.comment.empty() && comment_could_be_data(row, layout)) comment = row.comment;
  if (row.width > 0 && row.offset >= layout.offset) note_data(row.offset, row.first());
}

void Sightings::note_data(std::size_t offset, std::string_view name) {
  last_row = offset;
  if (total.empty() && !name.empty() && names_total(name)) total = name;
}

void note_doubts(const Scanner& body, const TableLayout& layout, const Sightings& seen,
                 const ReadOptions& options, Reading& reading) {
  if (!seen.comment.empty())
    warn(body, seen.comment,
         body.offset_of(seen.comment) == 0 || is_line_end(*(seen.comment.data() - 1))
             ? "this line was skipped as a comment; if it is a row, put its first cell in double quotes"
             : "this holds no words, but was skipped as a comment",
         reading);
  doubt_totals(body, layout, seen, reading);
  if (layout.header.empty() && !options.has_header && layout.index_columns == 0 && !reading.matrix.is_complex)
    doubt_sizes(body, layout, reading);
  if (layout.delimiter == ',' && layout.columns.size() == 2 && layout.header.empty() && !options.delimiter)
    doubt_two_columns(body, layout, options, reading);
  if (layout.delimiter == (layout.columns.size() == 1 ? '\t' : any_space) && layout.index_columns == 0 &&
      !options.delimiter)
    doubt_spaces(body, reading);
  if (layout.delimiter != ';' || options.decimal_mark || reading.has_decimal_commas) return;
  doubt_points(body, reading);
  reading.may_have_decimal_commas = body.rest().find('.') == npos;
}

}  // namespace podium::files
