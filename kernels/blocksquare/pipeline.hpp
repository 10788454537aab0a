// The staging that `best` and `cublas` share. They differ only in the GEMM.
#pragma once

#include <functional>

#include "reference/blocksquare/arguments.hpp"
#include "reference/gemm/arguments.hpp"

namespace podium {

using GemmPlanner = std::function<Plan(const Gemm<double>&)>;

/// The plan's call allocates its device and pinned memory, starts its threads, and returns when the result is
/// in the caller's matrix. Only streams, events and the GEMM's workspace are made beforehand.
Plan plan_pipelined_blocksquare(const BlockSquare& task, const GemmPlanner& plan_gemm);

}  // namespace podium
