#include "harness/live/page/page.hpp"

#include <fmt/format.h>

#include <cctype>

#include "harness/base/unicode.hpp"
#include "harness/live/page/assets.hpp"
#include "harness/report/markup.hpp"
#include "harness/report/page/chart_data.hpp"

namespace podium::contest {
namespace {

std::string kit_link(const std::string& file) {
  std::string url;
  for (const unsigned char c : file) {
    const bool is_plain = std::isalnum(c) != 0 || c == '/' || c == '.';
    url += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return fmt::format(R"(<a href="kit/{}">{}</a>)", url, markup_text(file));
}

std::string dates_of(const Rules& rules, bool with_final) {
  std::string text = rules.deadline ? fmt::format("The deadline is {}.", moment_text(*rules.deadline))
                                    : "There is no deadline.";
  if (rules.freeze) text += fmt::format(" The board is frozen from {}.", moment_text(*rules.freeze));
  if (with_final) text += R"( <a href="final.html">The final board</a> is out.)";
  return text;
}

std::string problems_of(const Rules& rules, const Kit& kit) {
  std::string out = as_html(kit.statement.sections.front());
  for (std::size_t i = 0; i < rules.problems.size(); ++i) {
    out += as_html(kit.statement.sections.at(i + 1));
    const std::optional<Word>& statement = rules.problems[i].statement;
    if (statement && is_text(kit.files.at(statement->text))) {
      out += fmt::format("<h3>{}</h3>\n<pre class=\"statement\">{}</pre>\n", kit_link(statement->text),
                         markup_text(kit.files.at(statement->text)));
    }
  }
  out += "<h2>Starters and files</h2>\n<ul>\n";
  for (const auto& [file, text] : kit.files) out += fmt::format("<li>{}</li>\n", kit_link(file));
  return out + "</ul>\n";
}

std::string chart_data(std::span<const Chart> charts) {
  JsonWriter json(0);
  json.object([&] {
    json.key("markers").array(marker_paths, [&](std::string_view path) { json.value(path); });
    json.key("charts").array(charts, [&](const Chart& chart) {
      write_chart(json, fmt::format("best-{}", &chart - charts.data()), chart);
    });
  });
  return std::move(json).text();
}

}  // namespace

bool is_text(const std::string& bytes) {
  return valid_utf8(bytes) == bytes && bytes.find('\0') == std::string::npos && !bytes.starts_with("%PDF");
}

std::string live_page(const Rules& rules, const Kit& kit, const Document& board,
                      std::span<const Chart> charts, bool with_final) {
  const EntryLimits& limits = rules.limits;
  return fmt::format(
      fmt::runtime(assets::live_html), fmt::arg("name", markup_text(rules.name)),
      fmt::arg("css", document_css() + std::string(assets::live_css)),
      fmt::arg("dates", dates_of(rules, with_final)),
      fmt::arg("limits",
               fmt::format("An upload may have {} KiB. A team may send {} an hour, and have {} waiting.",
                           limits.source_kib, limits.uploads_per_hour, limits.queued)),
      fmt::arg("board", html_body(board)), fmt::arg("charts", chart_data(charts)),
      fmt::arg("problems", problems_of(rules, kit)));
}

}  // namespace podium::contest
