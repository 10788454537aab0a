// Each type has a file of its own, so that they compile in parallel.
#include "kernels/gemm/mma/kernel.cuh"

namespace podium {

template void run_mma(const Batch<Gemm<Tf32>>&, int, const PartialSums<float>&, StreamHandle, bool);

}  // namespace podium
