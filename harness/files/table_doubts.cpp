#include "harness/files/table_doubts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/files/cells.hpp"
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

/// Whole numbers of three digits with no-break spaces between them read as one with grouped thousands.
void doubt_spaced_thousands(Scanner body, Reading& reading) {
  if (body.rest().find_first_of(".,") != npos) return;
  const std::int64_t groups = body.tokens_left_on_line();
  if (groups < 2 || body.tokens_left() != groups * reading.matrix.rows) return;
  warn(body, body.rest(),
       "the spaces were read as grouping thousands; if they part numbers, give --delimiter space", reading);
}

/// Whether all but the first cell of the line are numbers, and as many as in a row.
bool has_cells_of_row(const Scanner& text, std::string_view line, const TableLayout& layout) {
  const std::size_t first_end = line.find(layout.delimiter);
  if (first_end == npos) return false;
  Scanner rest(text.name(), line.substr(first_end + 1));
  Row row;
  return take_row(rest, layout.delimiter, row) && row.width + 1 == layout.columns.size() &&
         std::ranges::all_of(row.cells, is_number);
}

/// A row whose label begins with #, % or ! reads as a comment.
void doubt_comments(const Scanner& text, const TableLayout& layout, Reading& reading) {
  const std::string_view all = text.rest();
  for (const char mark : {'#', '%', '!'}) {
    for (std::size_t at = all.find(mark); at != npos; at = all.find(mark, at + 1)) {
      if ((at > 0 && !is_line_end(all[at - 1])) || !text.starts_comment(text.offset() + at)) continue;
      const std::string_view line = all.substr(at, all.find_first_of("\r\n", at) - at);
      if (!has_cells_of_row(text, line, layout)) continue;
      warn(text, line,
           "this line was skipped as a comment; if it is a row, put its first cell in double quotes",
           reading);
      return;
    }
  }
}

}  // namespace

void note_doubts(const Scanner& text, const TableLayout& layout, const ReadOptions& options,
                 Reading& reading) {
  Scanner body = text;
  body.seek(layout.offset);
  if (layout.delimiter != any_space) doubt_comments(text, layout, reading);
  if (layout.delimiter == ',' && layout.columns.size() == 2 && !layout.has_header && !options.delimiter)
    doubt_two_columns(body, layout, options, reading);
  if (layout.delimiter == '\t' && layout.columns.size() == 1 && !options.delimiter)
    doubt_spaced_thousands(body, reading);
  if (layout.delimiter != ';' || options.decimal_mark || reading.has_decimal_commas) return;
  doubt_points(body, reading);
  reading.may_have_decimal_commas = body.rest().find('.') == npos;
}

}  // namespace podium::files
