// A cursor over the text of a matrix file. Every text reader takes its white space, comments and error
// positions from here. A copy is a look-ahead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace podium::files {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
/// Most bytes of most numbers: those that can neither end a token nor part cells.
constexpr bool is_plain(char c) { return c > ',' && c < '|' && c != ';'; }

class Scanner {
 public:
  /// `text` is UTF-8. Both views must outlive the scanner.
  Scanner(std::string_view name, std::string_view text) : name_(name), text_(text) {}

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  /// `token` is a view of the text.
  [[nodiscard]] std::size_t offset_of(std::string_view token) const {
    return static_cast<std::size_t>(token.data() - text_.data());
  }
  [[nodiscard]] std::string_view rest() const { return {text_.data() + offset_, text_.size() - offset_}; }
  void seek(std::size_t offset) { offset_ = offset; }

  /// A copy to which every comma is a separator, and not only one that white space follows.
  [[nodiscard]] Scanner with_separating_commas() const;

  /// Moves past white space and line ends, but not past comments.
  void skip_white_space();
  /// Moves past leading lines of words, such as a title.
  void skip_title();
  /// Moves past the end of this line.
  void skip_line();

  /// Moves to the next token, past line ends and comments. False at the end of the text.
  bool next_token() {
    while (offset_ < text_.size() && is_space(text_[offset_])) ++offset_;
    return at_number() || find_token();
  }

  /// Moves to the next token on this line. False if there is none.
  bool next_on_line() {
    while (offset_ < text_.size() && text_[offset_] == ' ') ++offset_;
    return at_number() || (offset_ < text_.size() && text_[offset_] != '\n' && find_on_line());
  }

  // Each of these consumes what stands at the cursor.
  /// The first `known_length` bytes are known to belong to the token.
  std::string_view take_token(std::size_t known_length = 0);
  std::string_view take_line();
  /// Fails unless the token is a whole number and not negative. `what` names it in the message.
  std::int64_t take_count(std::string_view what);

  /// The bytes of the separator at `offset`, or 0.
  [[nodiscard]] std::size_t blank_length(std::size_t offset) const;
  [[nodiscard]] bool starts_comment(std::size_t offset) const;
  /// A comment does not end a token: 5% and Microsoft's 1.#INF must not be read as 5 and 1.
  [[nodiscard]] bool ends_token(std::size_t offset) const {
    return offset == text_.size() || is_space(text_[offset]) || blank_length(offset) > 0;
  }

  [[nodiscard]] std::int64_t tokens_left() const;
  [[nodiscard]] std::int64_t tokens_left_on_line() const;
  /// Lines that hold a token, from the cursor on.
  [[nodiscard]] std::int64_t lines_left() const;

  /// From 1. Columns count characters.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> line_and_column(std::size_t offset) const;
  /// For Reading::left_out: as in "lines 1-2", or nothing if `offset` lies on the first line.
  [[nodiscard]] std::vector<std::string> lines_above(std::size_t offset) const;
  /// "name:line:column: message".
  [[nodiscard]] std::string located(std::size_t offset, std::string_view message) const;
  /// Throws that as a UsageError.
  [[noreturn]] void fail(std::size_t offset, std::string_view message) const;
  [[noreturn]] void fail(std::string_view token, std::string_view message) const {
    fail(offset_of(token), message);
  }

 private:
  /// A minus, a point or a digit: the start of nearly every token.
  [[nodiscard]] bool at_number() const {
    return offset_ < text_.size() && text_[offset_] >= '-' && text_[offset_] <= '9' && text_[offset_] != '/';
  }
  [[nodiscard]] bool is_percent_sign(std::size_t offset) const;
  bool find_token();
  bool find_on_line();

  std::string_view name_;
  std::string_view text_;
  std::size_t offset_ = 0;
  bool commas_separate_ = false;
};

/// A spreadsheet's failed cell, in any language, is a bad number and not a comment: #N/A, #NV, #DIV/0!,
/// #WERT!.
bool begins_with_cell_error(std::string_view text);

/// A token in quotes for a message: shortened, and with all but printable ASCII escaped.
std::string in_quotes(std::string_view token);

}  // namespace podium::files
