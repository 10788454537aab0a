#include "harness/files/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "harness/base/error.hpp"
#include "harness/files/number.hpp"

namespace podium::files {
namespace {

// No-break, figure, thin, zero-width, narrow and ideographic spaces, and a stray byte-order mark.
constexpr std::array<std::string_view, 7> unicode_blanks = {"\u00A0", "\u2007", "\u2009", "\u200B",
                                                            "\u202F", "\u3000", "\uFEFF"};
constexpr char dos_end_of_file = '\x1A';

/// Up to here a double holds every whole number.
constexpr double largest_count = 0x1p53;

}  // namespace

bool begins_with_cell_error(std::string_view text) {
  constexpr std::size_t longest = 32;
  const std::string_view word = text.substr(0, text.substr(0, longest + 1).find_first_of(",;|\" \t\r\n"));
  const std::string_view after = text.substr(word.size(), longest);
  const std::size_t next = after.find_first_not_of(' ');
  if (word.size() > longest || (next != std::string_view::npos && is_letter(after[next]))) return false;
  if (std::ranges::any_of(word, [](char c) { return c >= 'a' && c <= 'z'; })) return false;
  if (word == "#NV" || (word.size() == 4 && word.starts_with("#N/"))) return true;
  return (word.ends_with('!') || word.ends_with('?')) && std::ranges::count_if(word, is_letter) > 1;
}

Scanner Scanner::with_separating_commas() const {
  Scanner copy = *this;
  copy.commas_separate_ = true;
  return copy;
}

std::size_t Scanner::blank_length(std::size_t offset) const {
  const char c = text_[offset];
  if (is_space(c)) return is_line_end(c) ? 0 : 1;
  if (c == ';' || c == dos_end_of_file) return 1;
  if (c == ',') return commas_separate_ || offset + 1 == text_.size() || is_space(text_[offset + 1]) ? 1 : 0;
  if (c == '"') return text_.substr(offset).starts_with(R"("")") ? 2 : 0;  // An empty cell.
  if (static_cast<unsigned char>(c) < 0x80) return 0;
  for (const std::string_view blank : unicode_blanks) {
    if (text_.substr(offset).starts_with(blank)) return blank.size();
  }
  return 0;
}

/// After a number and a space of any width, at the end of its cell.
bool Scanner::is_percent_sign(std::size_t offset) const {
  const std::size_t before = text_.substr(0, offset).find_last_not_of(" \u00A0\u2009\u202F");
  const std::size_t after = text_.find_first_not_of(' ', offset + 1);
  return before != std::string_view::npos && is_digit(text_[before]) &&
         (after == std::string_view::npos ||
          std::string_view(",;|\r\n").find(text_[after]) != std::string_view::npos ||
          (text_[after] == '\t' && after + 1 < text_.size() && !is_letter(text_[after + 1])));
}

bool Scanner::starts_comment(std::size_t offset) const {
  const char c = text_[offset];
  const auto stands_here = [&](std::string_view word) { return text_.substr(offset).starts_with(word); };
  if (c == '#') return !begins_with_cell_error(text_.substr(offset));
  if (c == '%') return !is_percent_sign(offset);
  return c == '!' || stands_here("//") || stands_here("```");
}

void Scanner::skip_white_space() {
  while (offset_ < text_.size()) {
    const std::size_t length = is_space(text_[offset_]) ? 1 : blank_length(offset_);
    if (length == 0) return;
    offset_ += length;
  }
}

void Scanner::skip_title() {
  while (next_token()) {
    const std::string_view token = Scanner(*this).take_token();
    const std::size_t first = token.find_first_not_of("+-.\"'(");
    if (parse_number(token) || (first != std::string_view::npos && is_digit(token[first]))) return;
    take_line();
  }
}

void Scanner::skip_line() {
  take_line();
  offset_ = std::min(offset_ + (rest().starts_with("\r\n") ? 2 : 1), text_.size());
}

bool Scanner::find_token() {
  for (skip_white_space(); offset_ < text_.size(); skip_white_space()) {
    if (!starts_comment(offset_)) return true;
    take_line();
  }
  return false;
}

bool Scanner::find_on_line() {
  while (offset_ < text_.size() && !is_line_end(text_[offset_])) {
    const std::size_t length = blank_length(offset_);
    if (length == 0) return !starts_comment(offset_);
    offset_ += length;
  }
  return false;
}

std::string_view Scanner::take_token(std::size_t known_length) {
  const std::size_t start = offset_;
  offset_ += known_length;
  while ((offset_ < text_.size() && is_plain(text_[offset_])) || !ends_token(offset_)) ++offset_;
  return text_.substr(start, offset_ - start);
}

std::string_view Scanner::take_line() {
  // In pieces, so that the search for an end that the file never uses stays short.
  constexpr std::size_t piece_bytes = 512;
  const std::size_t start = offset_;
  for (std::size_t length = piece_bytes; length == piece_bytes; offset_ += length) {
    std::string_view piece = rest().substr(0, piece_bytes);
    piece = piece.substr(0, piece.find('\n'));
    length = std::min(piece.find('\r'), piece.size());
  }
  return text_.substr(start, offset_ - start);
}

std::int64_t Scanner::take_count(std::string_view what) {
  const std::size_t start = offset_;
  std::int64_t count = 0;
  std::size_t end = start;
  const std::size_t limit = std::min(text_.size(), start + std::numeric_limits<std::int64_t>::digits10);
  for (; end < limit && is_digit(text_[end]); ++end) count = 10 * count + (text_[end] - '0');
  if (end > start && ends_token(end)) {
    offset_ = end;
    return count;
  }

  // Programs that know only floating point write 3 as 3.0000000e+00.
  const std::string_view token = take_token();
  const auto value = token.find(',') == std::string_view::npos ? parse_number(token, '.') : std::nullopt;
  if (!value || value->is_complex || value->re < 0 || value->re != std::floor(value->re)) {
    fail(start, fmt::format("{} must be a whole number and not negative, but is {}", what, in_quotes(token)));
  }
  if (value->re > largest_count) fail(start, fmt::format("{} is too large: {}", what, in_quotes(token)));
  return static_cast<std::int64_t>(value->re);
}

std::int64_t Scanner::tokens_left() const {
  std::int64_t count = 0;
  for (Scanner ahead = *this; ahead.next_token(); ahead.take_token()) ++count;
  return count;
}

std::int64_t Scanner::tokens_left_on_line() const {
  std::int64_t count = 0;
  for (Scanner ahead = *this; ahead.next_on_line(); ahead.take_token()) ++count;
  return count;
}

std::int64_t Scanner::lines_left() const {
  std::int64_t count = 0;
  for (Scanner ahead = *this; ahead.next_token(); ahead.take_line()) ++count;
  return count;
}

std::pair<std::int64_t, std::int64_t> Scanner::line_and_column(std::size_t offset) const {
  std::int64_t line = 1;
  std::int64_t column = 1;
  for (std::size_t i = 0; i < offset; ++i) {
    const bool continues_character = (static_cast<unsigned char>(text_[i]) & 0xC0) == 0x80;
    if (is_line_end(text_[i])) {
      if (text_[i] == '\r' || i == 0 || text_[i - 1] != '\r') ++line;
      column = 1;
    } else if (!continues_character) {
      ++column;
    }
  }
  return {line, column};
}

std::vector<std::string> Scanner::lines_above(std::size_t offset) const {
  const std::int64_t lines = line_and_column(offset).first - 1;
  if (lines == 0) return {};
  return {lines == 1 ? "line 1" : fmt::format("lines 1-{}", lines)};
}

std::string Scanner::located(std::size_t offset, std::string_view message) const {
  const auto [line, column] = line_and_column(offset);
  return fmt::format("{}:{}:{}: {}", name_, line, column, message);
}

void Scanner::fail(std::size_t offset, std::string_view message) const {
  throw UsageError(located(offset, message));
}

std::string in_quotes(std::string_view token) {
  constexpr std::size_t longest = 40;
  std::string text = "'";
  for (const char c : token.substr(0, longest)) {
    text +=
        c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
  }
  return text + (token.size() > longest ? "...'" : "'");
}

}  // namespace podium::files
