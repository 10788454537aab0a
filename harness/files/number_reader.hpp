// The numbers of one file. It learns the file's decimal mark from them, and holds all to that mark and to the
// range of the type.
#pragma once

#include <cmath>
#include <string_view>

#include "harness/files/decimal.hpp"
#include "harness/files/read_options.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

class NumberReader {
 public:
  /// If commas part the numbers, only one in quotes can have a decimal comma.
  NumberReader(const Scanner& text, const ReadOptions& options, bool commas_separate = false);

  /// The length of the usual number that `rest` begins with, or 0. The caller looks at what follows.
  [[gnu::always_inline]] std::size_t scan(std::string_view rest, Number& value) const {
    const bool quoted = rest.starts_with('"');
    if (quoted) rest.remove_prefix(1);
    const std::size_t length = DecimalScan(rest, quoted ? mark_ : bare_mark_).number(value);
    if (!in_range(value)) return 0;
    if (!quoted) return length;
    return length > 0 && length < rest.size() && rest[length] == '"' ? length + 2 : 0;
  }

  /// Any number. `token` is a view of the text. Fails unless it is finite.
  Number parse(std::string_view token);

  /// The token at the cursor.
  [[gnu::always_inline]] Number take(Scanner& text) {
    Number value;
    const std::size_t length = scan(text.rest(), value);
    if (length == 0 || !text.ends_token(text.offset() + length)) return parse(text.take_token());
    text.seek(text.offset() + length);
    return value;
  }

  /// Fails if the file has ended without telling what its commas are. Says whether they were decimal.
  bool finish() const;

 private:
  [[nodiscard]] bool in_range(const Number& value) const {
    return std::fabs(value.re) < too_large_ && std::fabs(value.im) < too_large_;
  }
  Number parse_with_marks(std::string_view token);
  void settle(char mark, std::string_view token);
  [[noreturn]] void fail_mixed(std::string_view token) const;

  Scanner text_;
  double too_large_;
  std::string_view type_name_;
  bool commas_separate_;
  int mark_ = no_mark;
  int bare_mark_ = no_mark;    ///< For numbers without quotes.
  bool has_groups_ = false;    ///< Whether the other mark is known to group thousands.
  std::string_view witness_;   ///< The number that settled the mark; empty if the user did.
  std::string_view doubtful_;  ///< The first like 1,234, read as a decimal before the mark was settled.
};

}  // namespace podium::files
