// Text that states the size of its one matrix, and then lists the rows: Octave's and Armadillo's own.
#pragma once

#include <cstdint>

#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

inline constexpr std::string_view octave_signature = "# Created by Octave";

/// Not so an Octave file with several variables, or with one that is stored in another way.
bool is_sized_table(Scanner text);

Reading read_sized_table(Scanner text, std::uint64_t max_bytes, const ReadOptions& options);

}  // namespace podium::files
