#pragma once

#include <vector>

#include "harness/core/task.hpp"

namespace podium {

/// The shapes, layouts, scalars and contents on which GEMM kernels go wrong.
std::vector<Task> gemm_cases(DType dtype);

}  // namespace podium
