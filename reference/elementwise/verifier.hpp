#pragma once

#include "harness/core/problem.hpp"

namespace podium {

/// `symbol` is one of + - * and /.
std::unique_ptr<Verifier> make_elementwise_verifier(char symbol, DType dtype, const Operands& inputs);

}  // namespace podium
