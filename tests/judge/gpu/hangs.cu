// Launches a kernel that never ends.
#include "gemm.cuh"

static __global__ void forever() { wait_ns(uint64_t{1} << 60U); }

extern "C" void gemm_f32(PARAMETERS) { forever<<<1, 1>>>(); }
