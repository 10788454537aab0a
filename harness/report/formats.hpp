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

/// One row for each record.
std::string csv_report(std::span<const Run> runs);

/// Google Benchmark's JSON, with one repetition for each sample.
std::string gbench_report(std::span<const Run> runs);

}  // namespace podium
