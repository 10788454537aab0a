#include "harness/contest/document.hpp"

#include <fmt/format.h>

#include "harness/base/unicode.hpp"
#include "harness/core/verdict.hpp"
#include "harness/report/assets.hpp"
#include "harness/report/markdown_text.hpp"
#include "harness/report/markup.hpp"

namespace podium::contest {
namespace {

constexpr std::string_view style = R"(h2 { margin-top: 36px; }
td.text { min-width: 9.5em; white-space: normal; overflow-wrap: anywhere; }
.notes { margin: 8px 0; padding: 0; list-style: none; color: var(--muted); font-size: 13px; }
@media screen and (max-width: 671px) {
  table { font-size: 12.5px; }
  th, td { padding-inline: 4px; }
  th { white-space: normal; overflow-wrap: normal; vertical-align: bottom; }
}
)";

std::string html_line(std::string_view text) { return markup_text(printable(text)); }

std::string html_list(std::string_view kind, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string out = fmt::format("<ul class=\"{}\">\n", kind);
  for (const std::string& item : items) out += fmt::format("<li>{}</li>\n", html_line(item));
  return out + "</ul>\n";
}

std::string_view class_of(const Column& column, const std::string& cell) {
  if (column.align == Align::left) return R"( class="text")";
  const std::optional<Verdict> verdict = find_verdict(cell);
  if (!verdict || verdict == Verdict::passed) return "";
  return is_failure(*verdict) ? R"( class="failure")" : R"( class="skip")";
}

std::string html_table(const Table& table) {
  std::string out = "<div class=\"scrolls\" tabindex=\"0\"><table>\n<thead><tr>";
  for (const Column& column : table.columns)
    out += fmt::format("<th{}>{}</th>", class_of(column, ""), html_line(column.title));
  out += "</tr></thead>\n<tbody>\n";
  for (const auto& row : table.rows) {
    out += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i)
      out += fmt::format("<td{}>{}</td>", class_of(table.columns[i], row[i]), html_line(row[i]));
    out += "</tr>\n";
  }
  return out + "</tbody></table></div>\n";
}

}  // namespace

std::string as_terminal_text(const Section& section) {
  std::string out = printable(section.title) + '\n';
  if (!section.table.rows.empty()) out += plain_table(section.table);
  for (const std::string& note : section.notes) out += fmt::format("  {}\n", printable(note));
  if (section.verbatim.empty()) return out;
  out += "  | ";
  for (const char c : printable_lines(section.verbatim))
    out += c == '\n' ? std::string("\n  | ") : std::string(1, c);
  return out + '\n';
}

std::string as_terminal_text(const Document& document) {
  std::string out = fmt::format("{}\n{}\n", printable(document.title), printable(document.summary));
  for (const std::string& warning : document.warnings)
    out += fmt::format("Warning: {}\n", printable(warning));
  for (const Section& section : document.sections) out += '\n' + as_terminal_text(section);
  return out;
}

std::string as_markdown(const Document& document) {
  std::string out =
      fmt::format("# {}\n\n{}\n", markdown_text(document.title), markdown_text(document.summary));
  for (const std::string& warning : document.warnings)
    out += fmt::format("\n> **Warning:** {}\n", markdown_text(warning));
  for (const Section& section : document.sections) {
    out += fmt::format("\n## {}\n", markdown_text(section.title));
    if (!section.table.rows.empty()) out += "\n" + markdown_table(section.table);
    if (!section.notes.empty()) out += '\n';
    for (const std::string& note : section.notes) out += fmt::format("- {}\n", markdown_text(note));
    if (!section.verbatim.empty()) out += "\n" + markdown_code_block(section.verbatim);
  }
  return out;
}

std::string as_html(const Section& section) {
  std::string out = fmt::format("<h2>{}</h2>\n", html_line(section.title));
  if (!section.table.rows.empty()) out += html_table(section.table);
  out += html_list("notes", section.notes);
  if (!section.verbatim.empty()) out += fmt::format("<pre>{}</pre>\n", markup_text(section.verbatim));
  return out;
}

std::string html_body(const Document& document) {
  std::string out =
      fmt::format("<p>{}</p>\n", html_line(document.summary)) + html_list("doubts", document.warnings);
  for (const Section& section : document.sections) out += as_html(section);
  return out;
}

std::string document_css() { return fmt::format("{}{}{}", assets::palette_css, assets::page_css, style); }

std::string as_html(const Document& document) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<p class="brand">Podium contest</p>
<h1>{0}</h1>
{2}</body>
</html>
)",
                     html_line(document.title), document_css(), html_body(document));
}

}  // namespace podium::contest
