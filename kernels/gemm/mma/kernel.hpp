// The mma kernel, on factors with aligned rows.
#pragma once

#include "kernels/gemm/mma/tiling.hpp"
#include "kernels/gemm/split_k.hpp"

namespace podium {

/// k must not be zero.
template <class T>
void run_mma(const Batch<Gemm<T>>& batch, int tile, const PartialSums<float>& partial, StreamHandle stream,
             bool follows_kernel);

}  // namespace podium
