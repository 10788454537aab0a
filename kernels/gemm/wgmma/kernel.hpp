// The wgmma kernel, on factors that the tensor copy engine can read.
#pragma once

#include "kernels/gemm/split_k.hpp"
#include "kernels/gemm/wgmma/tiling.hpp"

namespace podium {

/// The instruction reads tf32 from shared memory only along k, and only its first operand can come from
/// registers instead. So where B does not run along k, the kernel computes the transpose of C, with B first.
template <class T>
bool exchanges_factors(const Gemm<T>& gemm) {
  return std::is_same_v<T, Tf32> && !gemm.b.k_contiguous;
}

/// Both factors must have aligned rows and k > 0; of tf32 factors, one must be k-contiguous.
template <class T>
void run_wgmma(const Gemm<T>& gemm, const WgmmaTiling& tiling, const PartialSums<float>& partial,
               StreamHandle stream, bool follows_kernel);

}  // namespace podium
