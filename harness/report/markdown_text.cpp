#include "harness/report/markdown_text.hpp"

#include <fmt/format.h>

#include <cctype>

#include "harness/base/unicode.hpp"

namespace podium {
namespace {

bool is_word_character(std::string_view text, std::size_t position) {
  return position < text.size() && std::isalnum(static_cast<unsigned char>(text[position])) != 0;
}

/// Whether the character could begin markup there. Names such as shared_tiled stay legible in the source.
bool is_markup(std::string_view text, std::size_t position) {
  const char c = text[position];
  if (std::string_view("\\`*[]|~$").find(c) != std::string_view::npos) return true;
  if (c == '_')
    return position == 0 || !is_word_character(text, position - 1) || !is_word_character(text, position + 1);
  if (c == ':') return text.substr(position).starts_with("://");
  const bool ends_word = position + 1 == text.size() || text[position + 1] == ' ';
  if (c == '.' && text.substr(0, position).ends_with("www")) return true;
  if (c == '.' || c == ')') return ends_word && text.find_first_not_of("0123456789") == position;
  return (c == '#' && text.size() > 1) || (position == 0 && ends_word && (c == '-' || c == '+'));
}

}  // namespace

std::string markdown_text(std::string_view text) {
  const std::string line = printable(text);
  std::string out;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '<') {
      out += "&lt;";
    } else if (line[i] == '>') {
      out += "&gt;";
    } else if (line[i] == '&') {
      out += "&amp;";
    } else {
      if (is_markup(line, i)) out += '\\';
      out += line[i];
    }
  }
  return out;
}

std::string markdown_code_block(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  return fmt::format("{0}\n{1}\n{0}\n", fence, printable_lines(text));
}

std::string markdown_table(const Table& table) {
  std::string out = "|";
  for (const Column& column : table.columns) out += fmt::format(" {} |", markdown_text(column.title));
  out += "\n|";
  for (const Column& column : table.columns) out += column.align == Align::left ? "---|" : "--:|";
  for (const auto& row : table.rows) {
    out += "\n|";
    for (const std::string& cell : row) out += fmt::format(" {} |", markdown_text(cell));
  }
  return out + '\n';
}

}  // namespace podium
