#pragma once

#include "harness/results/record.hpp"

namespace podium {

/// How, and from which commit, this program was built.
Build this_build();

}  // namespace podium
