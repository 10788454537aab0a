// The user's files as the operands of a problem.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/matrices/options.hpp"
#include "harness/core/problem.hpp"
#include "harness/files/reading.hpp"

namespace podium {

struct InputRequest {
  const Problem& problem;
  std::span<const std::string> paths;
  std::string op = "nn";
  std::optional<DType> dtype;  ///< Numbers beyond its range are refused.
  /// What a file holds that is the only one of `solve`. A system comes back as A and b.
  Expect lone_file = Expect::matrix_or_system;
  bool is_exercise = false;  ///< Its square text is A and then b, whatever the lines suggest.
  bool quiet = false;
};

/// Reports on stderr how each was read.
std::vector<Reading> read_operands(const InputRequest& request, const InputOptions& options);

std::vector<FileMatrix> matrices_of(std::vector<Reading> readings);

void warn(std::string_view message);

}  // namespace podium
