#include "harness/files/cells.hpp"

#include <algorithm>
#include <array>

#include "harness/files/number.hpp"

namespace podium::files {
namespace {

/// Of two that serve as many lines, the earlier wins: 1,5;2,5 has decimal commas.
constexpr std::array<char, 5> delimiters = {';', '\t', '|', ',', any_space};
constexpr int sampled_lines = 32;

/// How much of a cell's start is in quotes or brackets that close on its line.
std::size_t shielded_length(std::string_view rest) {
  constexpr std::size_t longest_in_brackets = 128;
  const char open = rest.empty() ? '\0' : rest.front();
  if (open != '"' && open != '(') return 0;
  if (open == '(') rest = rest.substr(0, longest_in_brackets);
  for (std::size_t i = 1; i < rest.size() && !is_line_end(rest[i]); ++i) {
    if (rest[i] != (open == '(' ? ')' : '"')) continue;
    if (open == '(' || !rest.substr(i + 1).starts_with('"')) return i + 1;
    ++i;  // A doubled quote stands for one.
  }
  return 0;
}

bool at_line_end(const Scanner& text) { return text.rest().empty() || is_line_end(text.rest().front()); }

/// The bytes of padding at the cursor. To the scanner commas and semicolons may be blank; here they are not.
std::size_t padding_length(const Scanner& text, char delimiter) {
  if (at_line_end(text) || is_plain(text.rest().front())) return 0;
  const char c = text.rest().front();
  if (delimiter != any_space && (c == delimiter || c == ',')) return 0;
  return c == ';' || c == '"' ? 0 : text.blank_length(text.offset());
}

void skip_padding(Scanner& text, char delimiter) {
  while (const std::size_t length = padding_length(text, delimiter)) text.seek(text.offset() + length);
}

/// Up to white space. A semicolon may end the line, as in MATLAB; elsewhere it spoils its cell.
void skip_word(Scanner& text) {
  while (!at_line_end(text) && padding_length(text, any_space) == 0) text.seek(text.offset() + 1);
}

/// Takes "+ 2i" if that follows, as MATLAB and Julia print a complex number.
void skip_imaginary_part(Scanner& text) {
  Scanner ahead = text;
  skip_padding(ahead, any_space);
  if (!ahead.rest().starts_with("+ ") && !ahead.rest().starts_with("- ")) return;
  ahead.seek(ahead.offset() + 1);
  skip_padding(ahead, any_space);
  const std::string_view word = ahead.take_token();
  if (word.ends_with('i') || word.ends_with('j') || word.ends_with("im")) text = ahead;
}

/// Whether the row is numbers alone or after a label, in two cells or more.
bool is_row_of_numbers(const Row& row) {
  const Cells rest = row.filled().subspan(1);
  return !rest.empty() && (is_number(row.first()) || is_label(row.first())) &&
         std::ranges::all_of(rest, [](std::string_view cell) { return cell.empty() || is_number(cell); });
}

std::string_view without_closing_semicolons(std::string_view cell) {
  return cell.substr(0, cell.find_last_not_of(';') + 1);
}

bool is_date_or_time(std::string_view text) {
  constexpr std::size_t shortest = 6;
  constexpr std::size_t with_points = 10;  // 31.12.2024
  if (!is_digit(text.front()) || text.size() < shortest) return false;
  const auto count = [&](char mark) { return std::ranges::count(text, mark); };
  // Fortran's 2.0E-01-1.0E-01 is two numbers that have run together.
  const bool has_dashes = count('-') >= 2 && parse_digits(text.substr(0, text.find('-')));
  return has_dashes || count('/') == 2 || count(':') >= 2 ||
         (text.size() >= with_points && text[2] == '.' && text[5] == '.');
}

}  // namespace

std::string_view take_cell(Scanner& text, char delimiter) {
  skip_padding(text, delimiter);
  const std::string_view rest = text.rest();
  const std::size_t start = text.offset();
  if (at_line_end(text) || text.starts_comment(start)) return rest.substr(0, 0);
  const std::size_t plain = std::ranges::find_if_not(rest, is_plain) - rest.begin();
  text.seek(start + std::max(plain, shielded_length(rest)));
  if (delimiter == any_space) {
    skip_word(text);
    skip_imaginary_part(text);
    const std::string_view cell = rest.substr(0, text.offset() - start);
    return !cell.ends_with(';') || Scanner(text).next_on_line() ? cell : without_closing_semicolons(cell);
  }

  // A comment may follow a number, but "Item #1" is a label.
  const bool may_have_comment = !is_letter(rest.front());
  std::size_t end = text.offset();
  while (!at_line_end(text) && text.rest().front() != delimiter) {
    if (padding_length(text, delimiter) == 0) {
      text.seek(end = text.offset() + 1);
      continue;
    }
    skip_padding(text, delimiter);
    if (may_have_comment && !at_line_end(text) && text.starts_comment(text.offset())) break;
  }
  const std::string_view cell = rest.substr(0, end - start);
  return text.rest().starts_with(delimiter) ? cell : without_closing_semicolons(cell);
}

bool take_row(Scanner& text, char delimiter, Row& row, std::size_t most_cells) {
  row.offset = text.offset();
  row.lead = row.width = row.extent = 0;
  row.cells.clear();
  for (bool goes_on = true; goes_on;) {
    std::string_view cell = take_cell(text, delimiter);
    goes_on = delimiter == any_space ? !cell.empty() : text.rest().starts_with(delimiter);
    if (delimiter == any_space && !goes_on) break;
    if (delimiter != any_space && goes_on) text.seek(text.offset() + 1);
    if (unquoted(cell).empty()) cell = cell.substr(0, 0);
    if (!cell.empty() && row.width == 0) row.lead = row.extent;
    ++row.extent;
    if (!cell.empty()) row.width = row.extent;
    if (row.width > 0 && row.extent - row.lead > most_cells) continue;
    row.cells.push_back(cell);
  }
  row.comment = text.take_line();
  text.skip_line();
  return row.width > 0;
}

bool is_number(std::string_view cell) { return parse_number(cell).has_value(); }

bool is_value(std::string_view cell) {
  const std::string_view text = unquoted(cell);  // Err:502 is LibreOffice's.
  return is_number(cell) || text.starts_with("Err:") ||
         (text.starts_with('#') && begins_with_cell_error(text));
}

bool is_label(std::string_view cell) {
  const std::string_view text = unquoted(cell);
  if (text.empty() || is_value(cell)) return false;
  // UTF-8 begins currencies, other signs and full-width digits with C2, E2 and EF.
  const auto lead = static_cast<unsigned char>(text.front());
  if (is_letter(text.front()) || lead == '_' || (lead > 0xC2 && lead != 0xE2 && lead != 0xEF)) return true;
  return is_date_or_time(text) || (lead == '[' && text.ends_with(']'));  // R prints [1,].
}

char find_delimiter(const Scanner& text, const ReadOptions& options) {
  if (options.delimiter) return *options.delimiter;
  // The start of a long line tells as much as all of it.
  constexpr std::size_t sampled_bytes = 512;
  std::array<int, delimiters.size()> votes{};
  bool has_spaced_thousands = false;
  bool has_several_numbers = false;
  Scanner lines = text;
  Row row;
  for (int count = 0; count < sampled_lines && !lines.rest().empty(); lines.skip_line()) {
    const std::string_view line = lines.take_line();
    const Scanner sample(text.name(), line.substr(0, sampled_bytes));
    if (!Scanner(sample).next_token()) continue;
    ++count;
    for (std::size_t i = 0; i < delimiters.size(); ++i) {
      const char delimiter = delimiters.at(i);
      if (delimiter == ',' && options.decimal_mark == ',' && line.find('"') == std::string_view::npos)
        continue;
      Scanner cursor = sample;
      if (!take_row(cursor, delimiter, row) || row.width - row.lead < 2) continue;
      if (line.size() > sampled_bytes) row.cells.resize(--row.width);
      // A line with a bad cell counts only if no line is good, and then gives the best message.
      const bool has_number = std::ranges::any_of(row.cells, is_number) && !is_number(line);
      votes.at(i) += is_row_of_numbers(row) ? 2 * sampled_lines : int{has_number};
      has_spaced_thousands = has_spaced_thousands || (delimiter == any_space && is_number(line) &&
                                                      unquoted(line).find(' ') == std::string_view::npos);
      has_several_numbers = has_several_numbers || has_number;
    }
  }
  // One column whose thousands are grouped by no-break spaces: any delimiter that it lacks will do.
  if (has_spaced_thousands && !has_several_numbers) return '\t';
  const auto* const best = std::ranges::max_element(votes);
  return *best == 0 ? any_space : delimiters.at(best - votes.begin());
}

}  // namespace podium::files
