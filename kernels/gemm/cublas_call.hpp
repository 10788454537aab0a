// cuBLAS is column-major, so it is asked for the transpose of C, with the factors exchanged.
#pragma once

#include "harness/device/cublas.hpp"
#include "kernels/common/batch.hpp"

namespace podium {

template <class T>
cublasOperation_t first_op(const Gemm<T>& gemm) {
  return gemm.b.k_contiguous ? CUBLAS_OP_T : CUBLAS_OP_N;
}

template <class T>
cublasOperation_t second_op(const Gemm<T>& gemm) {
  return gemm.a.k_contiguous ? CUBLAS_OP_N : CUBLAS_OP_T;
}

/// `scalars` are alpha and beta, where the handle's pointer mode expects them.
template <class T>
void call_gemm_ex(cublasHandle_t handle, const Batch<Gemm<T>>& batch, const Sum<T>* scalars,
                  cublasComputeType_t compute, cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT) {
  const cudaDataType type = cuda_type(dtype_of<T>());
  const Gemm<T>& g = batch.first;
  if (batch.count > 1) {
    return check(cublasGemmStridedBatchedEx_64(handle, first_op(g), second_op(g), g.n(), g.m(), g.k(),
                                               scalars, g.b.data, type, g.b.ld, batch.strides[1], g.a.data,
                                               type, g.a.ld, batch.strides[0], scalars + 1, g.c.data, type,
                                               g.c.ld, batch.strides[2], batch.count, compute, algorithm));
  }
  check(cublasGemmEx_64(handle, first_op(g), second_op(g), g.n(), g.m(), g.k(), scalars, g.b.data, type,
                        g.b.ld, g.a.data, type, g.a.ld, scalars + 1, g.c.data, type, g.c.ld, compute,
                        algorithm));
}

/// The library that is loaded may be older than the headers. 130100 is 13.1.0.
inline void require_cublas(int version, const std::string& feature) {
  int loaded = 0;
  check(cublasGetVersion(cublas_handle(), &loaded));
  if (std::min(loaded, CUBLAS_VERSION) >= version) return;
  throw Unsupported(feature + " needs cuBLAS " + std::to_string(version / 10000) + "." +
                    std::to_string(version / 100 % 100) + " or later, to build and to run");
}

}  // namespace podium
