#pragma once

#include "harness/core/variant.hpp"

namespace podium {

/// The same plan as a CUDA graph. The first call with a workspace records the graph, as the first call of a
/// library loads its kernels; later calls launch it whole. The plan must not wait for the device.
Plan replayed(Plan plan);

}  // namespace podium
