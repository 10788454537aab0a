#include "harness/judge/code_scan.hpp"

#include <algorithm>

namespace podium {
namespace {

std::string_view skip_blanks(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t') || text.starts_with("/*"))
    text.remove_prefix(std::max<std::size_t>(comment_length(text), 1));
  return text;
}

}  // namespace

std::size_t comment_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  return 0;
}

std::size_t string_length(std::string_view text) {
  for (const std::string_view quote : {R"('"')", R"('\"')"}) {
    if (text.starts_with(quote)) return quote.size();
  }
  if (!text.starts_with('"')) return 0;
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

std::vector<std::string> quoted_includes(std::string_view source) {
  constexpr std::string_view directive = "include";
  std::vector<std::string> names;
  while (!source.empty()) {
    const bool is_directive = source.starts_with('#');
    source.remove_prefix(std::max({comment_length(source), string_length(source), std::size_t{1}}));
    if (!is_directive || !skip_blanks(source).starts_with(directive)) continue;
    const std::string_view rest = skip_blanks(skip_blanks(source).substr(directive.size()));
    const std::string_view name = rest.substr(0, string_length(rest));
    if (name.size() > 2 && name.ends_with('"')) names.emplace_back(name.substr(1, name.size() - 2));
  }
  return names;
}

}  // namespace podium
