#include "harness/files/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <optional>
#include <span>

#include "harness/base/error.hpp"
#include "harness/files/cells.hpp"
#include "harness/files/number.hpp"

namespace podium::files {
namespace {

using Cells = std::span<const std::string_view>;

constexpr std::size_t sampled_rows = 8;
constexpr std::array<std::string_view, 14> index_names = {"index",     "idx",     "id",         "row", "rows",
                                                          "row.names", "rowname", "unnamed: 0", "no",  "no.",
                                                          "nr",        "name",    "label",      "key"};

Cells filled(const Row& row) { return Cells(row.cells).subspan(row.lead); }
Cells after_first(const Row& row) { return filled(row).subspan(1); }
std::size_t span_of(const Row& row) { return row.width - row.lead; }

bool is_index_name(std::string_view cell) {
  return std::ranges::any_of(index_names,
                             [&](auto name) { return equals_in_any_case(unquoted(cell), name); });
}

/// The first of the cells, if they are plain integers that count up by one.
std::optional<std::int64_t> count_start(Cells cells) {
  const auto start = cells.empty() ? std::nullopt : parse_digits(unquoted(cells.front()));
  for (std::size_t i = 1; start && i < cells.size(); ++i) {
    if (parse_digits(unquoted(cells[i])) != *start + static_cast<std::int64_t>(i)) return std::nullopt;
  }
  return start;
}

/// Whether the cells are plain integers that rise, from `least` at least to `most` at most.
bool are_rising(Cells cells, std::int64_t least = 0,
                std::int64_t most = std::numeric_limits<std::int64_t>::max()) {
  for (const std::string_view cell : cells) {
    const auto value = parse_digits(unquoted(cell));
    if (!value || *value < least || *value > most) return false;
    least = *value + 1;
  }
  return true;
}

bool are_years(Cells cells) { return are_rising(cells, 1800, 2100); }

/// Whether all are spelled as floating-point numbers, which a program's own numbering is not.
bool are_fractions(Cells cells) {
  return !cells.empty() && std::ranges::all_of(cells, [](std::string_view cell) {
    return cell.find_first_of(".,eEj") != std::string_view::npos;
  });
}

bool is_labelled(const Row& row) {
  return is_label(row.first()) && span_of(row) > 1 && is_number(filled(row)[1]);
}

/// A line of words or a rule, as opposed to numbers that may be damaged.
bool is_prose(const Row& row) {
  if (is_label(row.first())) return true;
  if (std::ranges::any_of(row.cells, is_number)) return false;
  return std::ranges::any_of(row.cells, is_label) ||
         std::ranges::none_of(row.cells,
                              [](std::string_view cell) {
                                return std::ranges::any_of(cell, is_digit) || cell.starts_with('#');
                              }) ||
         std::ranges::count_if(row.first(), is_letter) > 3;
}

class LayoutFinder {
 public:
  LayoutFinder(const Scanner& text, const ReadOptions& options)
      : top_(text), text_(text), options_(options), layout_{.delimiter = find_delimiter(text, options)} {}

  TableLayout find() && {
    sample();
    skip_prose();
    find_header();
    layout_.has_header = above_ && (is_header_ || above_->width == rows_[0].width);
    layout_.has_index = options_.has_index ? *options_.has_index : find_index();
    layout_.offset = rows_[0].offset;
    layout_.has_one_word_above =
        above_ && above_->width == 1 && above_->first().find(' ') == std::string_view::npos;
    find_columns();
    return std::move(layout_);
  }

 private:
  void sample() {
    for (Row row; rows_.size() < sampled_rows && take_row(text_, layout_.delimiter, row, sampled_cells);) {
      rows_.push_back(row);
    }
    if (!rows_.empty()) return;
    if (!above_) throw UsageError(fmt::format("{}: the file holds no numbers", text_.name()));
    text_.fail(above_->first(),
               fmt::format("{} is not a number, and no row of numbers follows", in_quotes(above_->first())));
  }

  void skip_row() {
    above_ = std::move(rows_.front());
    rows_.pop_front();
    sample();
  }

  void warn(std::string_view cell, std::string_view message) {
    layout_.warnings.push_back(text_.located(text_.offset_of(cell), message));
  }

  [[nodiscard]] bool is_delimited() const { return layout_.delimiter != any_space; }

  /// The text of a comment on the last line above the first row, from after its mark.
  [[nodiscard]] std::string_view comment_above() const {
    std::string_view before = top_.rest().substr(0, rows_[0].offset - top_.offset());
    before = before.substr(0, before.find_last_not_of(" \t\r\n") + 1);
    const std::string_view line = before.substr(before.find_last_of("\r\n") + 1);
    return line.starts_with('#') || line.starts_with('%') ? line.substr(1) : std::string_view();
  }

  /// NumPy's savetxt writes its header as a comment.
  [[nodiscard]] bool comment_names_columns() const {
    Scanner comment(text_.name(), comment_above());
    Row names;
    return take_row(comment, layout_.delimiter, names, sampled_cells) && names.width == rows_[0].width &&
           std::ranges::none_of(names.cells, is_number);
  }

  /// A label and numbers begin the data if the next row is like that too, or if a header fits them.
  [[nodiscard]] bool begins_labelled_rows() const {
    const Row& row = rows_[0];
    if (!is_labelled(row)) return false;
    if (rows_.size() == 1) return true;
    if (above_ && above_->width == row.width && std::ranges::none_of(above_->cells, is_number)) return true;
    return is_label(rows_[1].first()) && rows_[1].width == row.width;
  }

  void skip_prose() {
    while (is_prose(rows_[0]) && !begins_labelled_rows()) {
      const Row& row = rows_[0];
      const bool holds_numbers = std::ranges::any_of(row.cells, is_number);
      const bool fits_below = rows_.size() > 1 && rows_[1].width == row.width && !is_prose(rows_[1]);
      if (holds_numbers && !fits_below && layout_.warnings.empty() && options_.has_header != true) {
        warn(row.first(), "this line holds a number, but was skipped as a title");
      }
      skip_row();
    }
  }

  /// An empty corner, as data frames and spreadsheets leave above their row names.
  static bool has_corner(const Row& header, const Row& row) {
    return header.lead == row.lead + 1 && header.width == row.width;
  }

  [[nodiscard]] std::vector<std::string_view> first_column(std::size_t from_row = 0) const {
    std::vector<std::string_view> cells;
    for (std::size_t i = from_row; i < rows_.size(); ++i) cells.push_back(rows_[i].first());
    return cells;
  }

  [[nodiscard]] bool first_column_counts(std::size_t from_row, std::int64_t highest_start) const {
    const auto start = count_start(first_column(from_row));
    return start && *start <= highest_start;
  }

  [[nodiscard]] bool has_fractions() const {
    return std::ranges::any_of(
        rows_, [](const Row& row) { return span_of(row) > 1 && are_fractions(after_first(row).first(1)); });
  }

  void find_header() {
    const bool words_fit = above_ && above_->width == rows_[0].width;
    if (options_.has_header == false) {
      if (words_fit && std::ranges::any_of(above_->cells, is_number)) fail_mixed_header();
    } else if (words_fit) {
      if (!options_.has_header) check_words_above();
    } else if (options_.has_header == true ? !is_one_short() : first_row_is_header()) {
      if (options_.has_header && comment_names_columns()) {
        warn(rows_[0].first(),
             "this row was skipped as the header; if the comment above it is the header, give --header no");
      }
      is_header_ = true;
      skip_row();
    }
  }

  [[nodiscard]] bool is_one_short() const {
    return above_ && above_->width + 1 == rows_[0].width && above_->width > 1;
  }

  /// Words among numbers may be a row with a mistake.
  void check_words_above() {
    const auto numbers = std::ranges::count_if(above_->cells, is_number);
    const bool numbers_columns = count_start(after_first(*above_)) == 0;
    const auto is_word_or_rule = [](std::string_view cell) {
      return is_label(cell) || std::ranges::any_of(cell, is_letter) ||
             cell.find_first_of("-=") != std::string_view::npos;
    };
    if (numbers == 0 && std::ranges::none_of(above_->cells, is_word_or_rule))
      warn(above_->first(), "this line holds no words, but was skipped as a header");
    if (numbers == 0 || numbers_columns || has_corner(*above_, rows_[0])) return;
    if (2 * numbers >= std::ssize(filled(*above_))) fail_mixed_header();
    warn(above_->first(), "this line holds a number, but was skipped as a header");
  }

  [[noreturn]] void fail_mixed_header() const {
    const std::string_view word = *std::ranges::find_if_not(filled(*above_), is_number);
    text_.fail(word, fmt::format("{} is not a number; if this line is a header, give --header yes",
                                 in_quotes(word)));
  }

  /// Whether a first row of numbers only names the columns.
  bool first_row_is_header() {
    if (rows_.size() < 2) return false;
    const Row& first = rows_[0];
    const Row& second = rows_[1];
    if (is_labelled(first)) {
      if (is_index_name(first.first())) return true;
      const Cells names = after_first(first);
      const Cells below = after_first(second);
      if (names.size() < 2) return false;
      if ((count_start(names) && are_fractions(below)) || (are_years(names) && !are_years(below)))
        fail_header();
      if (are_rising(names) && are_fractions(below))
        warn(first.first(), "this row was read as data; if it names the columns, give --header yes");
      return false;
    }
    const bool counts = count_start(filled(first)) == 0;
    const bool has_names = is_label(second.first()) || first_column_counts(1, 1);
    if (has_corner(first, second)) return counts || has_names;
    if (counts && first.width + 1 == second.width && !is_delimited()) {
      return is_label(second.first()) || first_column_counts(1, 0);
    }
    if (!counts || first.width != second.width) return false;
    const bool is_above_fractions = are_fractions(filled(second));
    if (is_delimited() && is_above_fractions) fail_header();
    if (rows_.size() > 2 ? is_delimited() || is_above_fractions : is_above_fractions && first.width > 1) {
      warn(first.first(), "this row was read as data; if it only numbers the columns, give --header yes");
    }
    return false;
  }

  [[noreturn]] void fail_header() const {
    text_.fail(
        rows_[0].first(),
        "this row may be data, or may only number the columns; say which with --header no or --header yes");
  }

  bool find_index() {
    const Row& row = rows_[0];
    if (span_of(row) < 2) return false;
    if (is_label(row.first())) return above_ || rows_.size() > 1;
    const bool counts = first_column_counts(0, 1);
    const bool counts_on = counts && rows_.size() > 1;
    if (above_ && has_corner(*above_, row)) return true;
    if (above_ && above_->lead > row.lead + 1 && above_->width == row.width) {
      text_.fail(row.first(),
                 fmt::format("the header leaves the first {} columns unnamed, and only one can be an index; "
                             "if they are data, give --index no",
                             above_->lead - row.lead));
    }
    if (above_ && above_->width + 1 == row.width) {
      // R and pandas write no cell above the row names: R quotes those, and pandas indents the header.
      const bool is_quoted = row.first().starts_with('"') && !filled(row)[1].starts_with('"');
      const bool is_indented = indent_of(*above_) > indent_of(row) + row.first().size();
      if ((is_header_ && counts) || is_quoted || (is_indented && first_column_counts(0, 0))) {
        return layout_.has_header = true;
      }
      const bool may_be_header = above_->width > 1 || indent_of(*above_) > indent_of(row);
      if (std::ranges::any_of(above_->cells, is_number)) return false;
      const bool rises = rows_.size() > 1 && are_rising(first_column());
      const bool is_delimited_header = may_be_header && is_delimited();
      if ((may_be_header && counts_on) || (is_delimited_header && rises)) fail_index();
      const bool is_shuffled = is_delimited_header && parse_digits(row.first()) && has_fractions();
      if (counts_on || (rises && has_fractions()) || is_shuffled) warn_of_index();
    } else if (above_ && above_->width == row.width) {
      if (is_index_name(above_->first())) {
        if (!counts) fail_index();
        return true;
      }
      if (is_label(above_->first()) && count_start(after_first(*above_)) == 0) return true;
      if (counts) warn_of_index();
    } else if (counts_on && first_column_counts(0, 0)) {
      const bool is_beside_fractions = are_fractions(after_first(row));
      if (is_delimited() && is_beside_fractions) fail_index();
      if (is_delimited() || is_beside_fractions) warn_of_index();
    } else if (counts_on && comment_above().starts_with(layout_.delimiter) && is_delimited()) {
      warn_of_index();  // The header "#,a,b" reads as a comment.
    }
    return false;
  }

  [[nodiscard]] std::size_t indent_of(const Row& row) const {
    return text_.offset_of(row.first()) - row.offset;
  }

  void warn_of_index() {
    if (rows_.size() <= 2) return;
    warn(rows_[0].first(), "this column was read as data; if it only numbers the rows, give --index yes");
  }

  [[noreturn]] void fail_index() const {
    text_.fail(
        rows_[0].first(),
        "this column may be data, or may only number the rows; say which with --index no or --index yes");
  }

  /// A margin may be empty, and so may a column between tabs, if that holds for all rows.
  void find_columns() {
    Row row;
    text_.seek(layout_.offset);
    take_row(text_, layout_.delimiter, row);
    for (std::size_t i = 0; i < row.width; ++i) {
      const bool is_named = layout_.has_header && i < above_->cells.size() && !above_->cells[i].empty();
      const bool may_be_empty = !is_named && (i < row.lead || layout_.delimiter == '\t');
      layout_.columns.push_back(row.cells[i].empty() && may_be_empty ? Column::empty : Column::value);
    }
    if (above_ && is_delimited() && row.trailing > 0 && above_->width == row.width + row.trailing) {
      text_.fail(row.first(),
                 fmt::format("the header names {} columns, but this row fills {}", above_->width, row.width));
    }
    if (!layout_.has_index) return;
    if (span_of(row) < 2) text_.fail(row.first(), "the row holds no number beside its index");
    const bool is_announced =
        options_.has_index || (above_ && (has_corner(*above_, row) || is_index_name(above_->first())));
    layout_.columns[row.lead] = is_label(row.first()) && !is_announced ? Column::label : Column::index;
  }

  Scanner top_;
  Scanner text_;
  const ReadOptions& options_;
  TableLayout layout_;
  std::deque<Row> rows_;      ///< The next few. In the end the first is the first of the data.
  std::optional<Row> above_;  ///< The last that was skipped.
  bool is_header_ = false;    ///< Whether that one was skipped though it might have been data.
};

}  // namespace

TableLayout find_layout(const Scanner& text, const ReadOptions& options) {
  return LayoutFinder(text, options).find();
}

}  // namespace podium::files
