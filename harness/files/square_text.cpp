#include "harness/files/square_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/files/allocate.hpp"
#include "harness/files/number_reader.hpp"

namespace podium::files {
namespace {

/// `body` stands just after the order.
[[noreturn]] void fail_count(const Scanner& body, std::size_t offset, std::int64_t order, Expect expect) {
  const std::int64_t found = body.tokens_left();
  const std::int64_t promised = order * (order + (expect == Expect::system ? 1 : 0));
  std::string hint;
  if (fits_order(order, found, Expect::system)) hint = "; that is a system, which 'podium solve' takes alone";
  if (found == body.lines_left()) hint += "; if it is a column of numbers, give --layout table";
  if (expect == Expect::system) hint = found == order * order ? "; b is missing" : "";
  body.fail(offset, fmt::format("the order {} promises {} number{}{}, but the file holds {}{}", order,
                                promised, promised == 1 ? "" : "s",
                                expect == Expect::system ? " for A and b" : "", found, hint));
}

/// Commas without a space after them are decimal marks, unless only the other reading gives the right count.
bool commas_separate(const Scanner& body, std::int64_t order, const ReadOptions& options) {
  if (options.delimiter) return options.delimiter == ',';
  if (options.decimal_mark == ',' || body.rest().find(',') == std::string_view::npos) return false;
  return !fits_order(order, body.tokens_left(), options.expect) &&
         fits_order(order, body.with_separating_commas().tokens_left(), options.expect);
}

/// Whether the order has a line of its own, and each other line holds order + 1 numbers.
bool has_augmented_rows(Scanner body, std::int64_t order) {
  if (order == 1 || body.next_on_line()) return false;
  for (; body.next_token(); body.take_line()) {
    if (body.tokens_left_on_line() != order + 1) return false;
  }
  return true;
}

/// From A followed by b to the rows of [A b].
void interleave_right_side(FileMatrix& system) {
  const std::int64_t parts = system.is_complex ? 2 : 1;
  const std::int64_t row = system.rows * parts;
  const auto values = system.values.begin();
  const std::vector<double> b(values + system.rows * row, system.values.end());
  for (std::int64_t i = system.rows - 1; i >= 0; --i) {
    const auto end = values + i * (row + parts) + row;
    if (i > 0) std::copy_backward(values + i * row, values + (i + 1) * row, end);
    std::copy_n(b.begin() + i * parts, parts, end);
  }
}

}  // namespace

bool fits_order(std::int64_t order, std::int64_t count, Expect expect) {
  if (order < 1 || count % order != 0) return false;
  return (count / order == order && expect != Expect::system) ||
         (count / order == order + 1 && expect != Expect::matrix);
}

Reading read_square_text(const Scanner& top, std::uint64_t max_bytes, const ReadOptions& options) {
  Scanner text = top;
  text.skip_title();
  const std::size_t start = text.offset();
  Scanner first = text.with_separating_commas();
  const std::int64_t order = first.take_count("the order");
  const std::int64_t most_cols = order + (order > 0 && options.expect != Expect::matrix ? 1 : 0);
  const Extent most{.rows = order, .cols = most_cols, .offset = start};
  check_extent(text, most, max_bytes);

  // A spreadsheet pads the order's line with commas.
  if (!Scanner(first).next_on_line()) first.take_line();
  text.seek(first.offset());
  if (commas_separate(text, order, options)) text = first;
  const Scanner body = text;
  // A file that is plainly too short is not worth the memory.
  if (std::cmp_greater(order * order, body.rest().size())) fail_count(body, start, order, options.expect);

  NumberReader numbers(text, options);
  MatrixBuilder entries(text, most, max_bytes);
  for (std::int64_t left = order * most_cols; left > 0 && text.next_token(); --left) {
    entries.append(numbers.take(text));
  }
  if (text.next_token()) {
    const std::size_t surplus = text.offset();
    numbers.parse(text.take_token());  // If it is no number, that is the better message.
    fail_count(body, surplus, order, options.expect);
  }
  if (!fits_order(order, entries.size(), options.expect)) fail_count(body, start, order, options.expect);

  const std::int64_t cols = entries.size() / order;
  Reading reading{.matrix = std::move(entries).to_matrix(cols),
                  .format = cols > order ? "system in square text" : "square text",
                  .left_out = text.lines_above(start),
                  .may_be_augmented = cols > order && !options.layout && has_augmented_rows(body, order)};
  numbers.finish(reading);
  if (cols > order) interleave_right_side(reading.matrix);
  return reading;
}

}  // namespace podium::files
