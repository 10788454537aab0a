#include "harness/report/latex_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "harness/base/unicode.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

constexpr std::size_t most_characters = 4000;  // TeX reads a line into a buffer of fixed size.
constexpr std::size_t cell_characters = 40;

std::string latex_character(char32_t code, std::string_view bytes) {
  static const std::map<char32_t, std::string_view> symbols = {
      {U'×', R"($\times$)"}, {U'µ', R"($\mu$)"},    {U'†', R"($\dagger$)"}, {U'→', R"($\rightarrow$)"},
      {U'·', R"($\cdot$)"},  {U'…', R"(\ldots{})"}, {U'‖', R"($\|$)"},      {U'√', R"($\surd$)"},
      {U'²', R"(${}^2$)"},   {U'³', R"(${}^3$)"},   {U'σ', R"($\sigma$)"},  {U'ε', R"($\varepsilon$)"},
      {U'≤', R"($\leq$)"},   {U'≥', R"($\geq$)"},   {U'−', "$-$"},          {U'∞', R"($\infty$)"},
      {U'–', "--{}"},        {U'’', "'{}"},         {U'<', "$<$"},          {U'>', "$>$"},
      {U'|', "$|$"},         {U'Σ', R"($\Sigma$)"}};
  const auto among = [&](std::u32string_view set) { return set.find(code) != std::u32string_view::npos; };
  if (const auto symbol = symbols.find(code); symbol != symbols.end()) return std::string(symbol->second);
  if (among(U"#%&_")) return fmt::format("\\{}", bytes);
  // The typewriter font has all of ASCII in its place.
  if (among(U"\\{}$^~\"`")) return fmt::format(R"(\texttt{{\char{}}})", static_cast<int>(code));
  // These would join in a ligature, or be read as an option of the line break before.
  if (among(U"-'[]*")) return fmt::format("{{{}}}", bytes);
  const bool accented = U'À' <= code && code <= U'ž' && !among(U"ÐÞð÷þĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų");
  if (code < 0x80 || accented) return std::string(bytes);
  return fmt::format("{{[}}U+{:04X}{{]}}", static_cast<std::uint32_t>(code));
}

}  // namespace

std::string latex_text(std::string_view text) {
  const std::string line = shortened(text.substr(0, 2 * most_characters), most_characters);
  std::string out;
  for (std::string_view rest = line; !rest.empty();) {
    const auto [code, bytes] = take_character(rest);
    out += latex_character(code, bytes);
  }
  return out;
}

std::string latex_table(const Table& table) {
  const auto line = [](std::vector<std::string> cells) {
    for (std::string& cell : cells) cell = latex_text(shortened(cell, cell_characters));
    return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  };
  std::string aligns;
  std::vector<std::string> titles;
  for (const Column& column : table.columns) {
    aligns += column.align == Align::left ? 'l' : 'r';
    titles.push_back(column.title);
  }
  std::string out = fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n", aligns, line(titles));
  for (const auto& row : table.rows) out += line(row);
  return out + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace podium
