// The inputs on which a GEMM is judged, each with the gate that goes with it.
#pragma once

#include <cstdint>

#include "harness/core/task.hpp"

namespace podium {

/// Bounds are on r, the error in units of u·(|alpha|·Σ|a||b| + |beta|·|c|). docs/verification.md gives the
/// reasons.
struct GemmGate {
  double bound = 0;          ///< 0 demands the reference exactly, rounded to the output type.
  double rms_bound = 0;      ///< 0 demands nothing of the mean.
  bool exact_zeros = false;  ///< A sum of nothing but zero products must be zero.
};

GemmGate gemm_gate(const Task& task);

/// Turns uniform operands into the task's pattern.
void shape_gemm_inputs(const Task& task, std::uint64_t seed, const Operands& inputs);

}  // namespace podium
