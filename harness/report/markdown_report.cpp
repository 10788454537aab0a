#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "harness/base/atomic_file.hpp"
#include "harness/report/finding.hpp"
#include "harness/report/formats.hpp"
#include "harness/report/markdown_text.hpp"
#include "harness/report/provenance.hpp"
#include "harness/report/standings_table.hpp"
#include "harness/report/summary.hpp"
#include "harness/report/svg/charts.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

constexpr std::size_t most_charts = 12;
constexpr std::size_t most_open_tables = 4;

std::string file_name_part(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
  return text.substr(0, 60);
}

/// The charts of a report, by file name. With no stem there are none.
struct Charts {
  std::string stem;
  std::map<std::string, std::string> files;

  /// Returns the Markdown that shows the chart, or nothing if it is not kept.
  std::string add(const std::string& name, std::string_view description,
                  const std::optional<std::string>& svg) {
    const std::string file = fmt::format("{}-{}.svg", stem, file_name_part(name));
    if (stem.empty() || !svg || files.size() == most_charts || !files.emplace(file, *svg).second) return "";
    return fmt::format("![{}]({})\n\n", markdown_text(description), file);
  }
};

std::string opening(const Overview& overview) {
  std::string out =
      fmt::format("# Podium report\n\n**{}**\n\n{}\n\n", markdown_text(finding(overview)), tally(overview));
  for (const std::string& doubt : leading_doubts(overview))
    out += fmt::format("> **Warning:** {}\n\n", markdown_text(doubt));
  if (const Summary summary = summarise(overview); !summary.table.rows.empty()) {
    out += fmt::format("<!-- podium-summary -->\n{}\n{}\n<!-- /podium-summary -->\n\n",
                       markdown_table(summary.table), markdown_text(summary.caption));
  }
  return out;
}

std::string case_section(const Overview& overview, const Measured& measured) {
  const Rivals& rivals = measured.rivals;
  std::string title = title_of(rivals.timed_case);
  if (overview.runs.size() > 1) title += fmt::format(" (run {})", overview.run_name(measured.run_index));
  std::string out =
      fmt::format("### {}\n\n{}\n", markdown_text(title), markdown_table(standings_table(rivals)));
  if (const auto legend = table_legend(rivals); !legend.empty()) {
    out += markdown_text(fmt::format("{}", fmt::join(legend, "; "))) + "\n\n";
  }
  for (const Note& note : table_notes(rivals)) {
    const bool one_line = note.text.find('\n') == std::string::npos;
    out += fmt::format(
        "**{}:**{}\n", markdown_text(note.subject),
        one_line ? fmt::format(" {}\n", markdown_text(note.text)) : "\n\n" + markdown_code_block(note.text));
  }
  return out;
}

/// Many tables are folded away, but never one with a failure.
std::string type_tables(const Overview& overview, std::span<const Measured* const> cases) {
  const Measured* telling = most_telling(cases);
  std::string open;
  std::string folded;
  std::size_t folded_cases = 0;
  for (const Measured* measured : cases) {
    const bool failed = std::ranges::any_of(measured->rivals.records, is_failure, &Record::verdict);
    const bool shown = cases.size() <= most_open_tables || measured == telling || failed;
    (shown ? open : folded) += case_section(overview, *measured);
    folded_cases += shown ? 0 : 1;
  }
  if (folded.empty()) return open;
  return fmt::format("{}<details><summary>{}</summary>\n\n{}</details>\n\n", open,
                     counted(folded_cases, "more case"), folded);
}

std::string type_sections(const Overview& overview, Charts& charts) {
  const auto types = split_by_type(overview.current());
  const auto type_name = [&](std::size_t i) {
    const Case& type = types[i].front()->rivals.timed_case;
    return type.problem + ' ' + type.dtype;
  };

  // Every type gets its ladder before any gets a second chart.
  std::vector<std::string> images(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Measured* telling = most_telling(types[i]);
    if (telling == nullptr || telling == overview.headline()) continue;
    images[i] =
        charts.add("ladder " + type_name(i), "Speed-ups on " + type_name(i), svg::ladder_chart(*telling));
  }
  std::string out;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (const Measured* telling = most_telling(types[i])) {
      images[i] += charts.add("throughput " + type_name(i), "Throughput of " + type_name(i),
                              svg::throughput_chart(overview, *telling));
    }
    out +=
        fmt::format("## {}\n\n{}{}", markdown_text(type_name(i)), images[i], type_tables(overview, types[i]));
  }
  return out;
}

std::string history_section(const Overview& overview, const Measured& headline, Charts& charts) {
  Table table{
      .columns = {{.title = "run", .align = Align::left}, {.title = "started", .align = Align::left}}};
  for (const Record* record : headline.rivals.records)
    table.columns.push_back({.title = marked_name(*record)});
  for (const Measured& measured : overview.cases) {
    if (measured.rivals.timed_case != headline.rivals.timed_case) continue;
    auto& row =
        table.rows.emplace_back(std::vector{overview.run_name(measured.run_index), measured.run->started});
    for (const Record* record : headline.rivals.records) {
      const Record* then = measured.rivals.find(entry_name(*record));
      row.push_back(then != nullptr ? format_seconds(then->median_s.value_or(0)) : "");
    }
  }
  if (table.rows.size() < 2) return "";
  table.drop_empty_columns();
  return fmt::format("## History of {}\n\n{}{}\n", markdown_text(title_of(headline.rivals.timed_case)),
                     charts.add("history", "Time, run by run", svg::history_chart(overview, headline)),
                     markdown_table(table));
}

std::string closing(const Overview& overview) {
  std::string out = "## Method\n\n";
  for (const std::string& point : method(overview)) out += fmt::format("- {}\n", markdown_text(point));
  const auto current = overview.current();
  for (std::size_t i = 0; i < overview.runs.size(); ++i) {
    const Run& run = *overview.runs[i];
    const bool alone = overview.runs.size() == 1;
    if (!alone && std::ranges::count(current, i, &Measured::run_index) == 0) continue;
    out += fmt::format("\n## Machine{}\n\n{}", alone ? "" : " of run " + markdown_text(overview.run_name(i)),
                       markdown_table(run_facts(run)));
    if (!run.command.empty()) out += "\nTo repeat the run:\n\n" + markdown_code_block(run.command);
  }
  return out;
}

std::string compose(std::span<const Run> runs, Charts& charts) {
  const Overview overview(runs);
  std::string out = opening(overview);
  if (const Measured* headline = overview.headline()) {
    out += charts.add("ladder", "Speed-ups on " + title_of(headline->rivals.timed_case),
                      svg::ladder_chart(*headline));
    out += history_section(overview, *headline, charts);
  }
  out += type_sections(overview, charts);
  return out + closing(overview);
}

}  // namespace

std::string markdown_report(std::span<const Run> runs) {
  Charts none;
  return compose(runs, none);
}

void write_markdown_report(std::span<const Run> runs, const std::filesystem::path& file) {
  Charts charts{.stem = is_stream(file) ? "" : file_name_part(file.stem().string())};
  write_atomically(file, compose(runs, charts));
  for (const auto& [name, svg] : charts.files) write_atomically(file.parent_path() / name, svg);
}

}  // namespace podium
