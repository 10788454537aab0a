// A cursor over the text of a matrix file. Every text reader takes its tokens, numbers and error positions
// from here, so all accept the same white space, comments and spellings. A copy is a look-ahead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace podium::files {

class Scanner {
 public:
  /// `text` is UTF-8. Both views must outlive the scanner.
  Scanner(std::string_view name, std::string_view text) : name_(name), text_(text) {}

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(offset_); }

  /// Moves past white space and line ends, but not past comments.
  void skip_white_space();
  /// Moves past leading lines of words, such as a title.
  void skip_title();
  /// Moves to the next token, past line ends and comments. False at the end of the text.
  bool next_token();
  /// Moves to the next token on this line. False if there is none.
  bool next_on_line();

  // Each of these consumes what stands at the cursor.
  std::string_view take_token();
  std::string_view take_line();
  /// Fails unless the token is a finite number.
  double take_number();
  /// Fails unless the token is a whole number and not negative. `what` names it in the message.
  std::int64_t take_count(std::string_view what);

  [[nodiscard]] std::int64_t tokens_left() const;
  [[nodiscard]] std::int64_t tokens_left_on_line() const;
  /// Lines that hold a token, from the cursor on.
  [[nodiscard]] std::int64_t lines_left() const;

  /// Throws UsageError as "name:line:column: message". Columns count characters, from 1.
  [[noreturn]] void fail(std::size_t offset, std::string_view message) const;

 private:
  [[nodiscard]] std::size_t blank_length(std::size_t offset) const;
  [[nodiscard]] bool starts_comment(std::size_t offset) const;
  [[nodiscard]] bool ends_token(std::size_t offset) const;
  double take_unusual_number();
  void confirm_decimal_commas(std::size_t offset, std::string_view token);

  std::string_view name_;
  std::string_view text_;
  std::size_t offset_ = 0;
  bool has_decimal_commas_ = false;
  bool numbers_are_short_ = true;  ///< A guess from the last number, which chooses the parser to try first.
};

/// A token in quotes for a message: shortened, and with all but printable ASCII escaped.
std::string in_quotes(std::string_view token);

}  // namespace podium::files
