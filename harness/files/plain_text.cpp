#include "harness/files/plain_text.hpp"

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

}  // namespace

Reading read_plain_text(const Scanner& text, std::uint64_t max_bytes, const ReadOptions& options) {
  const auto read = [&](bool is_square) {
    return (is_square ? read_square_text : read_table)(text, max_bytes, options);
  };
  if (options.layout) return read(options.layout == TextLayout::square);
  const std::optional<Opening> opening = find_opening(text);
  if (!opening || options.has_header == true || options.index_columns > 0) return read(false);
  const bool needs_system = options.expect == Expect::system;
  const auto in_doubt = [&](bool is_square) {
    Reading reading = read(is_square);
    const std::string doubt = in_quotes(opening->token) +
                              (is_square ? " was read as the order; if it is an entry, give --layout table"
                                         : " was read as an entry; if it is the order, give --layout square");
    if (!needs_system) reading.warnings.push_back(text.located(text.offset_of(opening->token), doubt));
    return reading;
  };

  // On a line of its own, it is the order unless it is spelled as an entry of a column.
  if (opening->is_alone) {
    if (needs_system || !opening->is_one_column()) return read(true);
    const bool is_doubtful =
        opening->is_plain ? opening->order == 1 || opening->has_title : opening->fits(options.expect);
    return is_doubtful ? in_doubt(opening->is_plain) : read(opening->is_plain);
  }

  // A whole table is a table, even if its count would suit an order; but a system needs the shape of [A b].
  const char delimiter = find_delimiter(text, options);
  if (delimiter != any_space && delimiter != '\t') return read(false);
  const auto is_order = [&] { return opening->is_plain && opening->fits(options.expect); };
  if (!needs_system && opening->is_one_row() && is_order()) return in_doubt(true);
  Reading table;
  try {
    table = read(false);
  } catch (const UsageError&) {
    // An order with numbers beside it and below it gives lines of unequal length.
    const bool has_lines_of_system = opening->after.lines_left() == opening->after.tokens_left_on_line();
    if (is_order() || (needs_system && opening->is_plain && !has_lines_of_system)) return in_doubt(true);
    throw;
  }
  const FileMatrix& found = table.matrix;
  if (needs_system && found.cols != found.rows + 1 && (found.rows == 1 || opening->fits(Expect::system)))
    return read(true);
  return table;
}

bool is_line_of_numbers(const Scanner& text) {
  const std::optional<Opening> opening = find_opening(text);
  return opening && (opening->is_one_column() || opening->is_one_row());
}

}  // namespace podium::files
