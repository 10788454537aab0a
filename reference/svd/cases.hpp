// The matrices on which an SVD goes wrong.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/core/task.hpp"

namespace podium {

std::vector<Task> svd_cases(DType dtype);

/// Turns a uniform A into the task's pattern.
void shape_svd_input(const Task& task, std::uint64_t seed, const Operands& inputs);

}  // namespace podium
