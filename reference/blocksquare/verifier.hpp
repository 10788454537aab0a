#pragma once

#include "harness/core/problem.hpp"
#include "reference/blocksquare/arguments.hpp"

namespace podium {

std::unique_ptr<Verifier> make_blocksquare_verifier(const BlockSquare& input);

}  // namespace podium
