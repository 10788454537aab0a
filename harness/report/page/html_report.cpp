// The parts of the page that need no script. The script in this folder draws the rest from page_data().
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "harness/report/assets.hpp"
#include "harness/report/formats.hpp"
#include "harness/report/headline.hpp"
#include "harness/report/markup.hpp"
#include "harness/report/page/page_data.hpp"
#include "harness/report/provenance.hpp"
#include "harness/report/summary.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

constexpr std::size_t most_reasons = 100;

std::string html_list(std::span<const std::string> items, std::string_view style) {
  if (items.empty()) return "";
  std::string out = fmt::format("<ul class=\"{}\">\n", style);
  for (const std::string& item : items) out += fmt::format("<li>{}</li>\n", markup_text(item));
  return out + "</ul>\n";
}

std::string summary_section(const Overview& overview) {
  const CaptionedTable summary = summarise(overview);
  const Table& table = summary.table;
  if (table.rows.empty()) return "";
  std::string out = "<div class=\"scrolls\"><table id=\"summary\">\n<thead><tr>";
  const auto cell = [&](std::string_view tag, std::size_t column, const std::string& text) {
    out +=
        fmt::format("<{0}{1}>{2}</{0}>", tag,
                    table.columns[column].align == Align::left ? " class=\"text\"" : "", markup_text(text));
  };
  for (std::size_t i = 0; i < table.columns.size(); ++i) cell("th", i, table.columns[i].title);
  out += "</tr></thead>\n";
  for (const auto& row : table.rows) {
    out += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) cell("td", i, row[i]);
    out += "</tr>\n";
  }
  return fmt::format("{}</table></div>\n<p class=\"caption\">{}</p>\n", out, markup_text(summary.caption));
}

/// Failures come first, and a reason that one rival gives in many cases is said once.
std::string not_passed_section(const Overview& overview) {
  std::map<std::tuple<bool, std::string, Verdict, std::string>, std::vector<const MeasuredCase*>> groups;
  for (const MeasuredCase* measured : overview.current) {
    for (const Record* record : measured->records) {
      if (record->verdict == Verdict::passed) continue;
      groups[{!is_failure(record->verdict), entry_name(*record), record->verdict, record->reason}].push_back(
          measured);
    }
  }
  if (groups.empty()) return "";

  std::string out = "<section id=\"not-passed\">\n<h2>Failed and skipped</h2>\n";
  std::size_t shown = 0;
  for (const auto& [key, cases] : groups) {
    if (shown++ == most_reasons) {
      out += fmt::format("<p>The table of all records has {}.</p>\n",
                         counted(groups.size() - most_reasons, "more reason"));
      break;
    }
    const auto& [blameless, name, verdict, reason] = key;
    out += fmt::format(
        "<p><b>{}</b> <span class=\"{}\">{}</span> <span class=\"caption\">{}{}</span></p>\n<pre>{}</pre>\n",
        markup_text(name), blameless ? "skip" : "failure", name_of(verdict),
        markup_text(cases.front()->title()),
        cases.size() > 1 ? " and " + counted(cases.size() - 1, "more case") : "", markup_text(reason));
  }
  return out + "</section>\n";
}

std::string machine_section(const Overview& overview) {
  std::string out = "<section>\n<h2>Machine</h2>\n";
  for (std::size_t i = overview.runs.size(); i-- > 0;) {
    const Run& run = *overview.runs[i];
    std::string facts = "<dl>\n";
    for (const auto& row : run_facts(run).rows)
      facts += fmt::format("<dt>{}</dt><dd>{}</dd>\n", row.front(), markup_text(row.back()));
    facts += "</dl>\n";
    if (!run.command.empty())
      facts += fmt::format("<p>To repeat the run:</p>\n<pre>{}</pre>\n", markup_text(run.command));
    out += overview.runs.size() == 1 ? facts
                                     : fmt::format("<details{}><summary>Run {}</summary>\n{}</details>\n",
                                                   i + 1 == overview.runs.size() ? " open" : "",
                                                   markup_text(overview.run_name(i)), facts);
  }
  return out + "</section>\n";
}

}  // namespace

std::string html_report(std::span<const Run> runs) {
  const Overview overview(runs);
  return fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>Podium report</title>
<style>
{palette}{style}</style>
</head>
<body>
<header>
<p class="brand">Podium report</p>
<h1>{headline}</h1>
<p>{tally}</p>
{warnings}{summary}</header>
<noscript><p>The charts and the full tables need JavaScript.</p></noscript>
<main><form id="controls"></form><div id="case"></div></main>
<section id="records"></section>
{not_passed}<section>
<h2>Method</h2>
{method}</section>
{machine}<script id="data" type="application/json">{data}</script>
<script>
{script}</script>
</body>
</html>
)",
      fmt::arg("palette", assets::palette_css), fmt::arg("style", assets::page_css),
      fmt::arg("headline", markup_text(headline(overview))), fmt::arg("tally", tally(overview)),
      fmt::arg("warnings", html_list(leading_warnings(overview), "doubts")),
      fmt::arg("summary", summary_section(overview)), fmt::arg("not_passed", not_passed_section(overview)),
      fmt::arg("method", html_list(method(overview), "method")),
      fmt::arg("machine", machine_section(overview)), fmt::arg("data", page_data(overview)),
      fmt::arg("script", assets::page_js));
}

}  // namespace podium
