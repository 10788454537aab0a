// The reports of one or more runs, which docs/reports.md describes.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "harness/results/record.hpp"

namespace podium {

/// One page that needs no other file and no network.
std::string html_report(std::span<const Run> runs);

/// Without charts, which need files of their own.
std::string markdown_report(std::span<const Run> runs);

/// Writes the report and, beside it, up to twelve SVG charts whose names begin with the file's stem.
void write_markdown_report(std::span<const Run> runs, const std::filesystem::path& file);

/// A document that pdflatex compiles, and that needs no other file.
std::string latex_report(std::span<const Run> runs);

/// Writes that, as report.tex if the path is a folder. Beside it goes a file for each table and figure.
void write_latex_report(std::span<const Run> runs, const std::filesystem::path& path);

/// The first chart. Throws a UsageError if there is none.
std::string svg_report(std::span<const Run> runs);

/// Writes every chart into a folder; or, given NAME.svg, the first there and each as NAME-CHART.svg.
void write_svg_report(std::span<const Run> runs, const std::filesystem::path& path);

/// One row for each record.
std::string csv_report(std::span<const Run> runs);

/// Google Benchmark's JSON, with one repetition for each sample.
std::string gbench_report(std::span<const Run> runs);

}  // namespace podium
