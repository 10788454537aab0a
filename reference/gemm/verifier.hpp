#pragma once

#include "harness/core/problem.hpp"

namespace podium {

/// Checks every element of C against the reference, under the gate of the task's pattern.
std::unique_ptr<Verifier> make_gemm_verifier(const Task& task, const Operands& inputs, Checker& checker);

}  // namespace podium
