#pragma once

namespace podium {

/// The compute capability, times ten, for which the portable kernels that the current card runs were
/// compiled; 0 if the build has none for it.
int built_arch();

}  // namespace podium
