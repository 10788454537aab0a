#include "harness/contest/source_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/judge/code_scan.hpp"

namespace podium::contest {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n\f\v";

bool is_identifier_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view trim(std::string_view text, std::string_view characters) {
  text = skip(text, characters);
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string capitals(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

/// The text of the comments before any code, each on lines of its own.
std::string leading_comments(std::string_view source) {
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  std::string comments;
  while (true) {
    source = skip(source, blanks);
    std::string_view comment = source.substr(0, comment_length(source));
    if (comment.empty()) return comments;
    source.remove_prefix(comment.size());
    comment.remove_prefix(2);
    if (comment.ends_with("*/")) comment.remove_suffix(2);
    comments.append(comment) += '\n';
  }
}

/// Of the backslash and line break with which the text begins, or 0.
std::size_t continuation_length(std::string_view text) {
  return text.starts_with("\\\n") || text.starts_with("\\\r\n") ? text.find('\n') + 1 : 0;
}

struct Key {
  std::size_t start = npos;
  std::string_view name;
  std::size_t value_start = npos;
};

/// The first "CPP_NAME =" at or after `from`.
Key next_key(std::string_view text, std::size_t from) {
  for (std::size_t start = text.find("CPP_", from); start != npos; start = text.find("CPP_", start + 1)) {
    if (start > 0 && is_identifier_character(text[start - 1])) continue;
    std::size_t end = start;
    while (end < text.size() && is_identifier_character(text[end])) ++end;
    const std::size_t sign = text.find_first_not_of(" \t", end);
    if (sign != npos && text[sign] == '=') return {start, text.substr(start, end - start), sign + 1};
  }
  return {};
}

}  // namespace

Header read_header(std::string_view source) {
  const std::string comments = leading_comments(source);
  const std::string_view text = comments;
  Header header;
  for (Key key = next_key(text, 0); key.start != npos;) {
    const Key next = next_key(text, key.value_start);
    const std::string_view rest = text.substr(0, next.start).substr(key.value_start);
    const std::string value(trim(rest.substr(0, rest.find_first_of("\r\n")), " \t*,;\""));
    if (key.name == "CPP_CONTEST") header.contest = value;
    if (key.name == "CPP_PROBLEM") header.problem = capitals(value.substr(0, value.find_first_of(blanks)));
    if (key.name == "CPP_LANG") header.language = capitals(value);
    if (key.name == "CPP_PROCESSES_PER_NODE") header.processes = value;
    key = next;
  }
  std::erase_if(header.language, [](char c) { return blanks.find(c) != npos; });
  return header;
}

std::string language_obstacle(const Header& header, bool is_cuda) {
  const std::string& language = header.language;
  if (language.find("MPI") != npos) {
    return fmt::format(
        "CPP_LANG={} needs MPI, and an entry runs as one process on one machine: use CUDA or C+OPENMP",
        language);
  }
  if (language == "CUDA") return is_cuda ? "" : "CPP_LANG=CUDA needs a file that ends in .cu";
  if (language == "C+OPENMP" || language == "C")
    return !is_cuda ? "" : fmt::format("CPP_LANG={} needs a file that ends in .c or .cpp", language);
  return language.empty() ? "" : fmt::format("CPP_LANG={} is unknown: use CUDA or C+OPENMP", language);
}

bool is_identifier(std::string_view text) {
  return text.find_first_not_of("0123456789") == 0 && std::ranges::all_of(text, is_identifier_character);
}

std::vector<std::string_view> tokens_of(std::string_view source) {
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  std::vector<std::string_view> tokens;
  for (bool in_directive = false; !source.empty();) {
    const auto word =
        static_cast<std::size_t>(std::ranges::find_if_not(source, is_identifier_character) - source.begin());
    const std::size_t character = source.size() > 2 && source[0] == '\'' && source[2] == '\'' ? 3 : 1;
    const std::size_t ignored = std::max(comment_length(source), continuation_length(source));
    const std::string_view token =
        source.substr(0, std::max({word, character, ignored, string_length(source)}));
    source.remove_prefix(token.size());
    if (ignored == 0 && (blanks.find(token[0]) == npos || (in_directive && token == "\n")))
      tokens.push_back(token);
    in_directive = token == "#" || (in_directive && token != "\n");
  }
  return tokens;
}

bool mentions(std::string_view source, std::string_view identifier) {
  return source.find(identifier) != npos && std::ranges::count(tokens_of(source), identifier) > 0;
}

}  // namespace podium::contest
