// The shapes and numbers on which element-wise kernels go wrong.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/core/task.hpp"

namespace podium {

std::vector<Task> elementwise_cases(const std::string& problem, DType dtype);

/// Turns uniform operands into the task's pattern.
void shape_elementwise_inputs(const Task& task, std::uint64_t seed, const Operands& inputs);

}  // namespace podium
