#pragma once

#include "reference/gemm/arguments.hpp"

namespace podium {

/// One element of C, straight from global memory.
template <class T>
__device__ void compute_element(const Gemm<T>& gemm, Index i, Index j) {
  Sum<T> sum{};
  for (Index p = 0; p < gemm.k(); ++p) {
    sum = multiply_add(convert<Sum<T>>(gemm.a(i, p)), convert<Sum<T>>(gemm.b(j, p)), sum);
  }
  gemm.store(i, j, sum);
}

}  // namespace podium
