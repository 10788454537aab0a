#include "harness/files/plain_text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/base/error.hpp"
#include "harness/files/cells.hpp"
#include "harness/files/number.hpp"
#include "harness/files/square_text.hpp"
#include "harness/files/table.hpp"

namespace podium::files {
namespace {

/// The first number of a text, if it is whole and positive and something follows it.
struct Opening {
  Scanner after;
  std::string_view token;
  std::int64_t order = 0;
  bool is_plain = false;   ///< Nothing but digits.
  bool is_alone = false;   ///< On its line.
  bool has_title = false;  ///< Which may be the name of a column.

  [[nodiscard]] bool fits(Expect expect) const { return fits_order(order, after.tokens_left(), expect); }

  [[nodiscard]] bool is_one_row() const {
    Scanner rest = after;
    rest.take_line();
    return !rest.next_token();
  }

  /// Going by the first lines.
  [[nodiscard]] bool is_one_column() const {
    constexpr int sampled_lines = 64;
    Scanner rest = after.with_separating_commas();
    for (int line = 0; is_alone && line < sampled_lines && rest.next_token(); ++line) {
      rest.take_token();
      if (rest.next_on_line()) return false;
    }
    return is_alone;
  }
};

std::optional<Opening> find_opening(Scanner text) {
  constexpr double largest_order = 0x1p53;
  text.next_token();
  const std::size_t top = text.offset();
  text.skip_title();
  const bool has_title = text.offset() > top;
  Scanner first = text.with_separating_commas();
  const std::string_view token = first.take_token();
  const std::optional<Number> value = parse_number(token, '.');
  if (!value || value->is_complex || !(value->re >= 1 && value->re <= largest_order)) return std::nullopt;
  if (value->re != std::floor(value->re) || !Scanner(first).next_token()) return std::nullopt;
  text.seek(first.offset());
  return Opening{.after = text,
                 .token = token,
                 .order = static_cast<std::int64_t>(value->re),
                 .is_plain = parse_digits(unquoted(token)).has_value(),
                 .is_alone = !first.next_on_line(),
                 .has_title = has_title};
}

class PlainText {
 public:
  PlainText(const Scanner& text, const Opening& opening, std::uint64_t max_bytes, const ReadOptions& options)
      : text_(text), opening_(opening), max_bytes_(max_bytes), options_(options) {}

  [[nodiscard]] Reading read() const { return opening_.is_alone ? read_below_order() : read_beside_order(); }

 private:
  [[nodiscard]] Reading as_square() const { return read_square_text(text_, max_bytes_, options_); }
  [[nodiscard]] Reading as_table() const { return read_table(text_, max_bytes_, options_); }
  [[nodiscard]] bool needs_system() const { return options_.expect == Expect::system; }

  /// Adds the warning that the other layout might have been meant.
  [[nodiscard]] Reading in_doubt(TextLayout layout) const {
    const bool is_square = layout == TextLayout::square;
    Reading reading = is_square ? as_square() : as_table();
    if (needs_system()) return reading;
    reading.warnings.push_back(
        text_.located(text_.offset_of(opening_.token),
                      fmt::format("{} was read as {}; if it is {}, give --layout {}",
                                  in_quotes(opening_.token), is_square ? "the order" : "an entry",
                                  is_square ? "an entry" : "the order", is_square ? "table" : "square")));
    return reading;
  }

  [[nodiscard]] Reading read_below_order() const {
    if (needs_system() || !opening_.is_one_column()) return as_square();
    if (opening_.is_plain)
      return opening_.order == 1 || opening_.has_title ? in_doubt(TextLayout::square) : as_square();
    return opening_.fits(options_.expect) ? in_doubt(TextLayout::table) : as_table();
  }

  /// A whole table is a table, even if its count would suit an order; but a system needs the shape of [A b].
  [[nodiscard]] Reading read_beside_order() const {
    const char delimiter = find_delimiter(text_, options_);
    if (delimiter != any_space && delimiter != '\t') return as_table();
    if (!needs_system() && opening_.is_plain && opening_.is_one_row() && opening_.fits(options_.expect)) {
      return in_doubt(TextLayout::square);
    }
    std::optional<Reading> table;
    try {
      table = as_table();
    } catch (const UsageError&) {
      // An order with numbers beside it and below it gives lines of unequal length.
      if (opening_.is_plain && opening_.fits(options_.expect)) return in_doubt(TextLayout::square);
      if (needs_system() && opening_.is_plain && !begins_as_table()) return as_square();
      throw;
    }
    const bool is_system = table->matrix.cols == table->matrix.rows + 1;
    if (needs_system() && !is_system && (table->matrix.rows == 1 || opening_.fits(Expect::system))) {
      return as_square();
    }
    return std::move(*table);
  }

  /// Whether there are about as many lines as [A b] would have with the first for a row.
  [[nodiscard]] bool begins_as_table() const {
    Scanner rows = opening_.after;
    rows.seek(text_.offset_of(opening_.token));
    return rows.lines_left() + 1 == rows.tokens_left_on_line();
  }

  const Scanner& text_;
  const Opening& opening_;
  std::uint64_t max_bytes_;
  const ReadOptions& options_;
};

}  // namespace

Reading read_plain_text(const Scanner& text, std::uint64_t max_bytes, const ReadOptions& options) {
  if (options.layout == TextLayout::square) return read_square_text(text, max_bytes, options);
  const bool is_table = options.layout || options.has_header == true || options.has_index == true;
  const std::optional<Opening> opening = is_table ? std::nullopt : find_opening(text);
  return opening ? PlainText(text, *opening, max_bytes, options).read()
                 : read_table(text, max_bytes, options);
}

bool is_line_of_numbers(const Scanner& text) {
  const std::optional<Opening> opening = find_opening(text);
  return opening && (opening->is_one_column() || opening->is_one_row());
}

}  // namespace podium::files
