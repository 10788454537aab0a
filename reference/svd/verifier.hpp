#pragma once

#include "harness/core/problem.hpp"

namespace podium {

/// Judges s, U and V^H by their residual and orthogonality. Throws NoAnswer if the user's matrix has a norm
/// that its type cannot hold.
std::unique_ptr<Verifier> make_svd_verifier(const Task& task, const Operands& inputs);

}  // namespace podium
