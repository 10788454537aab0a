// The user's files as the operands of a problem, which settles some doubts that one file alone leaves.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/core/problem.hpp"
#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"

namespace podium::files {

/// For ReadOptions::too_large: the least size that rounds to infinity.
double too_large_for(DType dtype);

/// Where a file reads in several ways, takes the first with which the operands fit together; if none does,
/// the caller will find that out. Each path has its own options.
std::vector<Reading> read_together(const Problem& problem, const std::string& op,
                                   std::span<const std::string> paths, std::span<const ReadOptions> options,
                                   std::uint64_t max_bytes);

/// Leaves the A of [A b] in `system`, and returns b.
Reading split_system(FileMatrix& system);

}  // namespace podium::files
