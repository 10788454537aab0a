// The function that a submission for `solve` exports, and the code that its author starts from.
#pragma once

#include <optional>

#include "harness/core/dtype.hpp"
#include "harness/core/entry_point.hpp"

namespace podium {

EntryPoint solve_entry_point();

std::optional<Starter> solve_starter(DType dtype, bool cuda);

}  // namespace podium
