#pragma once

#include "harness/core/problem.hpp"

namespace podium {

/// Judges X by its residual. Throws NoAnswer if the user's matrix is singular.
std::unique_ptr<Verifier> make_solve_verifier(const Task& task, const Operands& inputs);

}  // namespace podium
