// podium report: results files as HTML, Markdown, LaTeX, SVG, CSV or Google Benchmark's JSON.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>
#include <memory>

#include "bench/command.hpp"
#include "harness/base/atomic_file.hpp"
#include "harness/base/error.hpp"
#include "harness/report/formats.hpp"
#include "harness/results/results_file.hpp"

namespace podium {
namespace {

namespace fs = std::filesystem;

struct ReportOptions {
  std::vector<std::string> results;
  std::string format;
  std::string output;
};

std::string format_of(const ReportOptions& options) {
  if (!options.format.empty()) return options.format;
  const fs::path extension = fs::path(options.output).extension();
  if (options.output.empty() || extension == ".md") return "md";
  if (extension == ".html" || extension == ".htm") return "html";
  if (extension == ".tex") return "latex";
  if (extension == ".svg") return "svg";
  if (extension == ".csv") return "csv";
  if (extension == ".json") return "gbench";
  throw UsageError(
      fmt::format("{} does not end in .html, .md, .tex, .svg, .csv or .json: give --format", options.output));
}

std::string render(std::span<const Run> runs, std::string_view format) {
  if (format == "html") return html_report(runs);
  if (format == "latex") return latex_report(runs);
  if (format == "svg") return svg_report(runs);
  if (format == "csv") return csv_report(runs);
  if (format == "gbench") return gbench_report(runs);
  return markdown_report(runs);
}

int report(const ReportOptions& options) {
  const std::string format = format_of(options);
  std::vector<Run> runs;
  for (const fs::path path : options.results) {
    std::error_code absent;
    if (fs::equivalent(path, options.output, absent) ||
        fs::equivalent(path / "results.json", options.output, absent)) {
      throw UsageError(fmt::format("the report would overwrite the results in {}", options.output));
    }
    runs.push_back(read_results(path));
  }

  if (options.output.empty()) {
    if (!(std::cout << render(runs, format) << std::flush))
      throw MachineError("cannot write to standard output");
  } else if (format == "md") {
    write_markdown_report(runs, options.output);
  } else if (format == "latex" && !is_stream(options.output)) {
    write_latex_report(runs, options.output);
  } else if (format == "svg" && !is_stream(options.output)) {
    write_svg_report(runs, options.output);
  } else {
    write_atomically(options.output, render(runs, format));
  }
  return 0;
}

Action declare(CLI::App& app) {
  auto options = std::make_shared<ReportOptions>();
  app.add_option("results", options->results, "Results files, or directories that hold a results.json")
      ->required()
      ->type_name("PATH");
  app.add_option("--format", options->format, "By default that of the output's extension, or md")
      ->check(CLI::IsMember({"html", "md", "latex", "svg", "csv", "gbench"}));
  app.add_option("-o,--output", options->output,
                 "By default standard output. Markdown gets its charts beside it, and LaTeX a file for each "
                 "table and figure. For svg, a folder or NAME.svg")
      ->type_name("FILE");
  return [options] { return report(*options); };
}

const RegisterCommand registration({
    .name = "report",
    .summary = "Turn results into HTML, Markdown, LaTeX, SVG, CSV or Google Benchmark's JSON",
    .examples = "Examples:\n  podium report run/results.json -o report.html\n"
                "  podium report run -o paper/report.tex\n"
                "  podium report run --format svg -o charts\n"
                "  podium report run/results.json --format csv\n"
                "  podium report nightly/*/results.json -o history.html",
    .position = 60,
    .declare = declare,
});

}  // namespace
}  // namespace podium
