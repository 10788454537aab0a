// The reports that a run leaves beside its results.json.
#pragma once

#include <filesystem>

#include "harness/results/record.hpp"

namespace podium {

/// Writes report.html, and report.md with its SVG charts.
void write_run_reports(const Run& run, const std::filesystem::path& directory);

}  // namespace podium
