// results.json, which docs/results-format.md describes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "harness/results/record.hpp"

namespace podium {

/// Strict JSON with one record on each line.
std::string results_json(const Run& run);

/// Replaces the file atomically.
void write_results(const Run& run, const std::filesystem::path& path);

/// Throws a UsageError that names `source` and the cause.
Run parse_results(std::string_view text, std::string_view source);

/// Reads a results file, or the results.json in a directory.
Run read_results(const std::filesystem::path& path);

}  // namespace podium
