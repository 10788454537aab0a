// The systems on which solvers go wrong.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/core/task.hpp"

namespace podium {

std::vector<Task> solve_cases(DType dtype);

/// Turns uniform operands into the task's pattern.
void shape_solve_inputs(const Task& task, std::uint64_t seed, const Operands& inputs);

/// The column that the pattern makes the first zero one, counted from 1; or 0.
std::int32_t planted_zero_column(const Task& task);

/// Whether the pattern puts a NaN or an Inf into A.
bool has_non_finite_entry(const Task& task);

}  // namespace podium
