// The numbers of one file. It learns the file's decimal mark from them, and holds all to that mark and to the
// range of the type.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "harness/files/leading_number.hpp"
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
  /// Takes the token at the cursor, and parses it.
  Number take(Scanner& text) {
    const LeadingNumber start = leading_number(text.rest());
    const std::string_view token = text.take_token(start.length);
    const bool is_done =
        is_usable(start) && start.length == token.size() &&
        (mark_ == '.' || start.is_short_integer || token.find('.') == std::string_view::npos);
    return is_done ? Number{.re = start.value} : parse(token);
  }
  /// Gives what parse would for each cell of a line, but far sooner. False unless the line has just so many
  /// cells, spelled as programs spell them.
  bool parse_usual_line(std::string_view line, char delimiter, std::span<Number> values);

  /// Fails or warns if the file has ended without telling what its commas or brackets are.
  void finish(Reading& reading) const;

 private:
  [[nodiscard]] bool is_usable(LeadingNumber number) const {
    return number.length > 0 && std::fabs(number.value) < too_large_;
  }
  void respell(std::string_view line, char delimiter);
  const char* take_usual_cell(const char* at, Number& value);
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
  std::string line_;  ///< The latest, respelled.
};

}  // namespace podium::files
