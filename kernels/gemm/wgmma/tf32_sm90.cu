// Each type has a file of its own, so that they compile in parallel.
#include "kernels/gemm/wgmma/kernel.cuh"

namespace podium {

template void run_wgmma(const Gemm<Tf32>&, const WgmmaTiling&, const PartialSums<float>&, StreamHandle, bool);

}  // namespace podium
