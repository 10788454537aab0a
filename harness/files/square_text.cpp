#include "harness/files/square_text.hpp"

#include <fmt/core.h>

#include <utility>

#include "harness/files/allocate.hpp"
#include "harness/files/number.hpp"

namespace podium::files {
namespace {

/// Whether there are several lines, all of the same number of tokens, and more than one.
bool is_table(Scanner text) {
  const std::int64_t width = text.tokens_left_on_line();
  if (width == 1) return false;
  std::int64_t lines = 0;
  for (; text.next_token(); text.take_line(), ++lines) {
    if (text.tokens_left_on_line() != width) return false;
  }
  return lines > 1;
}

/// `body` stands just after the order.
[[noreturn]] void fail_count(const Scanner& body, std::size_t offset, std::int64_t order) {
  const std::int64_t found = body.tokens_left();
  std::string_view hint;
  if (found == order * order + order)
    hint = "; if the surplus is a right-hand side, give it a file of its own";
  if (found < order * order && body.rest().find(',') != std::string_view::npos) {
    hint = "; numbers need white space between them, not just commas";
  }
  body.fail(offset, fmt::format("the order {} promises {} number{}, but the file holds {}{}", order,
                                order * order, order == 1 ? "" : "s", found, hint));
}

}  // namespace

bool is_square_text(Scanner text) {
  text.skip_title();
  if (!text.next_token() || is_table(text)) return false;
  const std::string_view order = text.take_token();
  return order.find(',') == std::string_view::npos && parse_number(order).has_value();
}

FileMatrix read_square_text(Scanner text, std::uint64_t max_bytes) {
  text.skip_title();
  const std::size_t start = text.offset();
  const std::int64_t order = text.take_count("the order");
  const Extent extent{.rows = order, .cols = order, .offset = start};
  check_extent(text, extent, max_bytes);

  // A file that is plainly too short is not worth the memory.
  const Scanner body = text;
  if (std::cmp_greater(order * order, body.rest().size())) fail_count(body, start, order);

  FileMatrix matrix = allocate(text, extent);
  for (double& value : matrix.values) {
    if (!text.next_token()) fail_count(body, start, order);
    value = text.take_number();
  }
  if (text.next_token()) {
    const std::size_t surplus = text.offset();
    text.take_number();  // If it is no number, that is the better message.
    fail_count(body, surplus, order);
  }
  return matrix;
}

}  // namespace podium::files
