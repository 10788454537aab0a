// The numbers of one file. It learns the file's decimal mark from them, and holds all to that mark and to the
// range of the type.
#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "harness/files/number.hpp"
#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

class NumberReader {
 public:
  NumberReader(const Scanner& text, const ReadOptions& options);

  /// `token` is a view of the text. Fails unless it is a finite number.
  Number parse(std::string_view token);
  /// The same, but quicker, for a token whose start has been converted already.
  Number parse(std::string_view token, LeadingNumber start) {
    const bool is_done = start.length > 0 && start.length == token.size() &&
                         std::fabs(start.value) < too_large_ &&
                         (mark_ == '.' || token.find('.') == std::string_view::npos);
    return is_done ? Number{.re = start.value} : parse(token);
  }
  /// Takes the token at the cursor, and parses it.
  Number take(Scanner& text) {
    const LeadingNumber start = leading_number(text.rest());
    return parse(text.take_token(start.length), start);
  }

  /// Fails or warns if the file has ended without telling what its commas or brackets are.
  void finish(Reading& reading) const;

 private:
  Number parse_with_marks(std::string_view token);
  void settle(char mark, std::string_view token);
  [[noreturn]] void fail_mixed(std::string_view token) const;

  Scanner text_;
  double too_large_;
  std::string_view type_name_;
  char mark_ = 0;              ///< Until it is settled.
  bool has_groups_ = false;    ///< Whether the other mark is known to group thousands.
  std::string_view witness_;   ///< The number that settled the mark; empty if the user did.
  std::string_view doubtful_;  ///< The first like 1,234, read as a decimal before the mark was settled.
  /// The first like (1,500), which accountants write for -1500. Empty once a pair can be nothing but complex.
  std::optional<std::string_view> pair_;
};

}  // namespace podium::files
