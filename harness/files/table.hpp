// Tables with a row on each line: CSV, TSV, and numbers parted by semicolons, bars or white space.
#pragma once

#include <cstdint>

#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

Reading read_table(const Scanner& text, std::uint64_t max_bytes, const ReadOptions& options);

}  // namespace podium::files
