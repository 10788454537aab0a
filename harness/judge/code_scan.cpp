#include "harness/judge/code_scan.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "harness/base/encoding.hpp"

namespace podium {
namespace {

std::string_view skip_blanks(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t') || text.starts_with("/*"))
    text.remove_prefix(std::max<std::size_t>(comment_length(text), 1));
  return text;
}

/// Each comment and string becomes one blank.
std::string bare_code(std::string_view source) {
  std::string code;
  while (!source.empty()) {
    const std::size_t skipped = std::max(comment_length(source), string_length(source));
    code += skipped > 0 ? ' ' : source.front();
    source.remove_prefix(std::max<std::size_t>(skipped, 1));
  }
  return code;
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

std::string single_spaced(const std::string& text) {
  std::istringstream words(text);
  std::string spaced;
  for (std::string word; words >> word;) spaced += (spaced.empty() ? "" : " ") + word;
  return spaced;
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

std::vector<std::string> imported_files(const std::string& source) {
  std::string converted;
  std::string text(files::as_utf8(source, converted));
  std::ranges::replace(text, ';', '\n');
  std::vector<std::string> files;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::ranges::replace(line, ',', ' ');
    std::istringstream words(line);
    std::string keyword;
    if (!(words >> keyword) || (keyword != "import" && keyword != "from")) continue;
    for (std::string name; words >> name && name != "import" && !name.starts_with('#');)
      files.push_back(name + ".py");
  }
  return files;
}

std::map<std::string, std::string> defined_macros(std::string_view source) {
  std::map<std::string, std::string> macros;
  std::set<std::string> seen;
  std::istringstream lines(bare_code(source));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    char sign = 0;
    std::string directive;
    std::string name;
    std::string value;
    if (!(words >> sign >> directive >> name) || sign != '#' || directive != "define") continue;
    std::getline(words, value);
    macros[name] = single_spaced(value);
    if (!seen.insert(name).second || name.find('(') != std::string::npos) macros.erase(name);
  }
  return macros;
}

std::optional<std::vector<std::string>> parameters_of(std::string_view source, const std::string& function) {
  const std::string code = single_spaced(bare_code(source));
  const auto after_blank = [&](std::size_t at) { return at + (code[at] == ' ' ? 1 : 0); };
  for (std::size_t at = 0; (at = code.find(" " + function, at)) != std::string::npos;) {
    at = after_blank(at + 1 + function.size());
    if (code[at] != '(') continue;
    std::vector<std::string> parameters(1);
    int depth = 0;
    for (++at; at < code.size() && (depth > 0 || code[at] != ')'); ++at) {
      depth += (code[at] == '(' || code[at] == '<' ? 1 : 0) - (code[at] == ')' || code[at] == '>' ? 1 : 0);
      if (depth == 0 && code[at] == ',') {
        parameters.emplace_back();
      } else {
        parameters.back() += code[at];
      }
    }
    if (at == code.size() || code[after_blank(at + 1)] != '{') continue;
    std::ranges::transform(parameters, parameters.begin(), single_spaced);
    if (parameters.front().empty() || parameters.front() == "void") parameters.clear();
    return parameters;
  }
  return std::nullopt;
}

}  // namespace podium
