// What a submission to svd looks like.
#pragma once

#include "harness/core/dtype.hpp"
#include "harness/core/entry_point.hpp"

namespace podium {

EntryPoint svd_entry_point();

/// One-sided Jacobi in 64 bits.
Starter svd_starter(DType dtype, bool cuda);

}  // namespace podium
