#include "harness/judge/quoted_includes.hpp"

#include <algorithm>

namespace podium {
namespace {

std::string_view skip_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

}  // namespace

std::vector<std::string> quoted_includes(std::string_view source) {
  constexpr std::string_view directive = "include";
  constexpr auto npos = std::string_view::npos;
  std::vector<std::string> names;
  for (std::size_t at = source.find('#'); at != npos; at = source.find('#', at + 1)) {
    std::string_view rest = skip_blanks(source.substr(at + 1));
    if (!rest.starts_with(directive)) continue;
    rest = skip_blanks(rest.substr(directive.size()));
    if (!rest.starts_with('"')) continue;
    const std::size_t end = rest.find_first_of("\"\n", 1);
    if (end != npos && end > 1 && rest[end] == '"') names.emplace_back(rest.substr(1, end - 1));
  }
  return names;
}

}  // namespace podium
