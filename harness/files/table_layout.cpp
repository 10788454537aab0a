// Words, and numbers that the table itself marks as names, are left out. Other numbers are data: with a
// warning if they look like numbering, and refused if that is as likely.
#include "harness/files/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "harness/base/error.hpp"
#include "harness/files/cells.hpp"
#include "harness/files/number.hpp"

namespace podium::files {
namespace {

using std::ranges::all_of;
using std::ranges::any_of;
using std::ranges::count_if;

constexpr std::size_t sampled_rows = 8;
constexpr std::array<std::string_view, 13> index_names = {
    "index", "idx", "id", "row", "rows", "row.names", "rowname", "no", "no.", "nr", "name", "label", "key"};

/// pandas gives "Unnamed: 0", then "Unnamed: 0.1", to an index that it has read as data.
bool is_index_name(std::string_view cell) {
  return unquoted(cell).starts_with("Unnamed: 0") ||
         any_of(index_names, [&](auto name) { return equals_in_any_case(unquoted(cell), name); });
}

/// Such as sample_id: the numbers below it may be names, but nothing marks them as the rows'.
bool is_key_name(std::string_view cell) {
  const std::string_view name = unquoted(cell);
  return name.ends_with("ID") || equals_in_any_case(name, "date") ||
         equals_in_any_case(name.substr(name.find_last_of("_. ") + 1), "id");
}

/// The cell's value if it has nothing but digits, else -1.
std::int64_t whole(std::string_view cell) { return parse_digits(unquoted(cell)).value_or(-1); }
bool is_year(std::string_view cell) { return whole(cell) >= 1800 && whole(cell) <= 2100; }
bool is_quoted(std::string_view cell) { return cell.starts_with('"'); }
bool is_fraction(std::string_view cell) { return cell.find_first_of(".,eEj") != std::string_view::npos; }

/// Whether the cells are whole numbers, each above the last.
bool rises(Cells cells) {
  return !cells.empty() && whole(cells[0]) >= 0 &&
         std::ranges::adjacent_find(cells, std::greater_equal(), whole) == cells.end();
}

/// Whether they rise by one, from `highest_start` at most.
bool counts(Cells cells, std::int64_t highest_start = INT64_MAX) {
  return rises(cells) && whole(cells[0]) <= highest_start &&
         whole(cells.back()) - whole(cells[0]) + 1 == std::ssize(cells);
}

/// Whether a row or column differs from the next one as numbering would.
bool is_numbering(Cells cells, Cells next) {
  return rises(cells) && (counts(cells, 0) || (all_of(cells, is_quoted) && !any_of(next, is_quoted)) ||
                          (all_of(cells, is_year) && !all_of(next, is_year)) ||
                          2 * count_if(next, is_fraction) > std::ssize(next));
}

bool has_values(const Row& row) { return any_of(row.cells, is_value); }

/// Such as 1O, 5% or $3; but not 2x3-matrix.
bool is_damaged(std::string_view cell) { return any_of(cell, is_digit) && count_if(cell, is_letter) <= 3; }

bool is_rule(std::string_view cell) {
  return cell.size() > 1 && cell.find_first_not_of("-=:+|") == std::string_view::npos;
}

/// Whether `row` has the columns of `other`, though its last cells may be empty.
bool fits(const Row& other, const Row& row) { return row.width <= other.width && other.width <= row.extent; }

/// An empty corner, as data frames and spreadsheets leave above their row names.
bool has_corner(const Row& header, const Row& row) {
  return header.lead == row.lead + 1 && fits(header, row);
}

class LayoutFinder {
 public:
  LayoutFinder(const Scanner& text, const ReadOptions& options)
      : text_(text), options_(options), layout_{.delimiter = find_delimiter(text, options)} {}

  TableLayout find() && {
    sample();
    while (!begins_data()) skip_row();
    doubt_titles();
    if (options_.has_header != false && is_header()) skip_row();
    if (fits(above_, rows_[0])) layout_.header = above_.cells;

    std::int64_t& place = layout_.index_columns;
    place = options_.index_columns.value_or(0);
    while (!options_.index_columns && place + 1 < std::ssize(rows_[0].filled()) && is_index(place)) ++place;
    find_columns();
    doubt_keys();
    if (place > 0 && is_one_short()) layout_.header = above_.cells;
    layout_.has_one_word_above = above_.width == 1 && above_.first().find(' ') == std::string_view::npos;
    return std::move(layout_);
  }

 private:
  void sample() {
    for (Row row; rows_.size() < sampled_rows && !text_.rest().empty();) {
      if (take_row(text_, layout_.delimiter, row, sampled_cells) && !all_of(row.filled(), is_rule))
        rows_.push_back(row);
    }
    if (!rows_.empty()) return;
    if (above_.width == 0) throw UsageError(fmt::format("{}: the file holds no numbers", text_.name()));
    text_.fail(above_.first(), in_quotes(above_.first()) + " is not a number, and no row of numbers follows");
  }

  void skip_row() {
    higher_widths_.insert(above_.width);
    above_ = rows_[0];
    if (numbered_.empty() && has_values(above_)) numbered_ = above_.first();
    rows_.pop_front();
    sample();
  }

  void warn(std::string_view cell, std::string_view message) {
    layout_.warnings.push_back(text_.located(text_.offset_of(cell), message));
  }

  [[nodiscard]] bool is_delimited() const { return layout_.delimiter != any_space; }
  [[nodiscard]] bool is_one_short() const { return above_.width > 0 && above_.width + 1 == rows_[0].width; }

  [[nodiscard]] std::vector<std::string_view> column(std::size_t at, std::size_t from_row = 0) const {
    std::vector<std::string_view> cells;
    for (std::size_t i = from_row; i < rows_.size(); ++i)
      cells.push_back(at < rows_[i].cells.size() ? rows_[i].cells[at] : "");
    return cells;
  }

  /// A line that begins with a word is a title or a header, unless it has numbers and the shape of a row.
  [[nodiscard]] bool begins_data() const {
    const Row& row = rows_[0];
    const auto words = count_if(row.cells, is_label);
    if (!is_label(row.first())) return has_values(row) || (words == 0 && any_of(row.cells, is_damaged));
    if (!has_values(row) || rows_.size() == 1) return has_values(row);
    const Row& next = rows_[1];
    const bool is_under_header =
        !has_values(above_) && (fits(above_, row) || (is_delimited() && fits(above_, next)));
    const bool is_labelled = is_value(row.filled()[1]);
    if (is_under_header && (is_labelled || (is_label(next.first()) && has_values(next)))) return true;
    const bool is_wordy = 2 * words > std::ssize(row.filled()) && options_.has_header != false;
    return fits(next, row) && has_values(next) && ((is_labelled && is_label(next.first())) || !is_wordy);
  }

  void doubt_titles() {
    if (options_.has_header == true || above_.width == 0) return;
    if (!numbered_.empty() && !has_corner(above_, rows_[0])) {
      warn(numbered_, "this line holds a number, but was left out");
    } else if (fits(above_, rows_[0]) && !any_of(above_.cells, is_label)) {
      warn(above_.first(), "this line holds no words, but was left out");
    } else if (higher_widths_.contains(rows_[0].width) && (is_delimited() || above_.width == 1)) {
      warn(above_.first(), "this line may be a row below the header, but was left out");
    }
  }

  /// Whether the first row that has numbers only names the columns.
  bool is_header() {
    const Row& row = rows_[0];
    const Row& next = rows_.size() > 1 ? rows_[1] : row;
    const bool is_named = is_label(row.first());
    const Cells cells = row.filled();
    const Cells names(std::ranges::find_if_not(cells, is_label), cells.end());
    const Cells below = next.filled().last(std::min(next.filled().size(), names.size()));
    const bool is_likely = is_numbering(names, below);
    if (fits(above_, row)) {
      // Between spaces, a title may have as many words as there are columns.
      if (is_likely && names.size() > 2 && !is_delimited() && !options_.has_header)
        doubt(row.first(), "row", "--skip-lines", std::to_string(text_.line_and_column(row.offset).first),
              false);
      return false;
    }
    if (options_.has_header && is_one_short() && above_.width > 1 && !is_likely) return false;
    if (options_.has_header || (rows_.size() > 1 && is_marked_as_header(names))) {
      const bool could_be_data = options_.has_header
                                     ? !is_named && row.lead == 0 && any_of(names, is_fraction)
                                     : !is_likely && (is_named || !rises(names));
      if (could_be_data)
        warn(row.first(), "this row was left out as the header; if it is data, give --header no");
      return true;
    }

    layout_.may_be_header = !any_of(names, [](auto cell) {
      return !cell.empty() && whole(cell) < 0 && (is_value(cell) || !any_of(cell, is_letter));
    });
    if (!is_likely || rows_.size() < 2 || row.width != next.width) return false;
    const bool counts_fractions = counts(names, is_named ? INT64_MAX : 0) && all_of(below, is_fraction);
    const bool is_even = is_named ? names.size() > 1 && (counts_fractions || all_of(names, is_year))
                                  : counts_fractions && is_delimited();
    const bool is_telling = names.size() > 1
                                ? cells.size() > 2 || counts_fractions || (rows_.size() > 2 && counts(names))
                                : rows_.size() > 2 && counts_fractions && !is_named;
    if (is_even || is_telling) doubt(row.first(), "row", "--header", "yes", is_even);
    return false;
  }

  /// By what stands above the row names: an empty cell, a name for them, or nothing.
  [[nodiscard]] bool is_marked_as_header(Cells names) const {
    const Row& row = rows_[0];
    const Row& next = rows_[1];
    const bool has_labels = is_label(next.first());
    const bool is_frame = counts(names, 0);
    if (has_corner(row, next))
      return has_labels || is_frame || is_label(row.first()) || counts(column(next.lead, 1), 1);
    if (is_label(row.first())) return is_index_name(row.first()) || (is_frame && !has_labels);
    return row.lead == next.lead && row.width + 1 == next.width && rises(names) &&
           (has_labels || (is_frame && !is_delimited() && counts(column(0, 1), 0)));
  }

  /// Whether the column at `place`, from 0, names the rows.
  bool is_index(std::int64_t place) {
    const Row& row = rows_[0];
    const std::size_t at = row.lead + place;
    const std::vector<std::string_view> cells = column(at);
    const bool is_named =
        at < layout_.header.size() &&
        (is_index_name(layout_.header[at]) || (place > 0 && layout_.header[at].empty() && !cells[0].empty()));
    if ((is_named && counts(cells, 1)) || (place == 0 && is_marked_as_index())) return true;

    const std::string answer = place == 0 ? "yes" : std::to_string(place + 1);
    if (!cells[0].empty() && !any_of(cells, is_value)) {
      text_.fail(cells[0], fmt::format("{} is not a number; if this column names the rows, give --index {}",
                                       in_quotes(cells[0]), answer));
    }
    const bool is_unnamed = place == 0 && rows_.size() > 1 && is_one_short() && !has_values(above_) &&
                            (above_.width > 1 || indent() > 0);
    const bool is_frame = rows_.size() > 1 && above_.width == 0 && is_delimited() && counts(cells, 0) &&
                          all_of(row.filled().subspan(1), is_fraction);
    const bool is_even = place == 0 && (is_named || is_frame ||
                                        (is_unnamed && (is_delimited() ? rises(cells) : counts(cells, 1))));
    const std::vector<std::string_view> next = column(at + 1);
    const bool is_likely = is_numbering(cells, next);
    const bool is_shuffled =
        is_unnamed && (is_delimited() || rises(cells)) && whole(cells[0]) >= 0 && any_of(next, is_fraction);
    const bool is_telling = rows_.size() > 2 ? is_likely || is_shuffled || counts(cells)
                                             : rows_.size() > 1 && is_likely && counts(cells) &&
                                                   (row.width > 2 || above_.width > 0);
    if (is_even || is_named || is_telling) doubt(cells[0], "column", "--index", answer, is_even);
    return false;
  }

  void doubt_keys() {
    if (options_.index_columns || !layout_.warnings.empty()) return;
    for (std::size_t i = 0; i < std::min(layout_.header.size(), layout_.columns.size()); ++i) {
      if (layout_.columns[i] == Column::value && is_key_name(layout_.header[i]))
        warn(layout_.header[i], "this column may hold names, but was read as data; delete it if it does");
    }
  }

  void doubt(std::string_view cell, std::string_view what, std::string_view option, std::string_view answer,
             bool is_even) {
    if (is_even)
      text_.fail(cell, fmt::format("this {0} may be data or numbering; say which with {1} no or {1} yes",
                                   what, option));
    warn(cell,
         fmt::format("this {} was read as data; if it is only numbering, give {} {}", what, option, answer));
  }

  /// Of the line above, beyond the first row.
  [[nodiscard]] std::int64_t indent() const {
    return (above_.first().data() - rows_[0].first().data()) +
           static_cast<std::int64_t>(rows_[0].offset - above_.offset);
  }

  /// By its words, or by the header. Where that has no cell for it, R quotes the names and pandas indents.
  [[nodiscard]] bool is_marked_as_index() const {
    const Row& row = rows_[0];
    if (is_label(row.first())) return above_.width > 0 || rows_.size() > 1;
    if (is_one_short()) {
      return (is_quoted(row.first()) && !is_quoted(row.filled()[1])) ||
             (counts(above_.filled(), 0) && counts(column(row.lead), 1)) ||
             (indent() > std::ssize(row.first()) && counts(column(row.lead), 0));
    }
    if (!fits(above_, row)) return false;
    if (above_.lead > row.lead + 1) {
      text_.fail(row.first(),
                 fmt::format("the header leaves the first {0} columns unnamed; give --index {0} if they "
                             "name the rows, or --index no if they are data",
                             above_.lead - row.lead));
    }
    return has_corner(above_, row) || (is_label(above_.first()) && counts(above_.filled().subspan(1), 0));
  }

  /// A margin may be empty, and so may a column between tabs, if that holds for all rows.
  void find_columns() {
    Row row;
    text_.seek(layout_.offset = rows_[0].offset);
    take_row(text_, layout_.delimiter, row);
    std::size_t width = fits(above_, row) ? above_.width : row.width;
    if (rows_.size() > 1 && fits(rows_[1], row)) width = std::max(width, rows_[1].width);
    for (std::size_t i = 0; i < width; ++i) {
      const bool is_named = i < layout_.header.size() && !layout_.header[i].empty();
      const bool may_be_empty = !is_named && (i < row.lead || layout_.delimiter == '\t');
      layout_.columns.push_back(row.cells[i].empty() && may_be_empty ? Column::empty : Column::value);
    }
    if (layout_.index_columns == 0) return;
    if (layout_.index_columns >= std::ssize(row.filled()))
      text_.fail(row.first(), "the row holds no number beside its index");
    std::fill_n(&layout_.columns[row.lead], layout_.index_columns, Column::index);
    const bool is_announced =
        options_.index_columns ||
        (above_.width > 0 && (has_corner(above_, row) || is_index_name(above_.first())));
    if (is_label(row.first()) && !is_announced) layout_.columns[row.lead] = Column::label;
  }

  Scanner text_;
  const ReadOptions& options_;
  TableLayout layout_;
  std::deque<Row> rows_;  ///< The next few. In the end the first is the first of the data.
  Row above_;             ///< The last that was left out, rules apart. Of no width if none was.
  std::set<std::size_t> higher_widths_;  ///< Of those before it.
  std::string_view numbered_;            ///< The start of the first of them that holds a number.
};

}  // namespace

TableLayout find_layout(const Scanner& text, const ReadOptions& options) {
  return LayoutFinder(text, options).find();
}

}  // namespace podium::files
