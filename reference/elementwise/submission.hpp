// The function that a submission for an element-wise problem exports, and the code that its author starts
// from. `symbol` is one of + - * and /.
#pragma once

#include "harness/core/dtype.hpp"
#include "harness/core/entry_point.hpp"

namespace podium {

EntryPoint elementwise_entry_point(char symbol);

Starter elementwise_starter(char symbol, DType dtype, bool cuda);

}  // namespace podium
