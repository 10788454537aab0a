#pragma once

#include "harness/core/task.hpp"

namespace podium {

inline Task svd_task(DType dtype, Index m, Index n, std::string pattern = "uniform") {
  return {.problem = "svd", .dtype = dtype, .shape = {m, n}, .pattern = std::move(pattern)};
}

}  // namespace podium
