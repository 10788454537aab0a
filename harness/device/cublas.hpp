// A cuBLAS handle whose arithmetic is pinned, whatever the environment says.
#pragma once

#include <cublas_v2.h>

#include "harness/core/dtype.hpp"
#include "harness/device/check.hpp"

namespace podium {

inline void check(cublasStatus_t status,
                  const std::source_location& where = std::source_location::current()) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const std::string message = at_location(std::string("cuBLAS: ") + cublasGetStatusString(status), where);
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) throw Unsupported(message);
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw OutOfMemory(message);
  throw std::runtime_error(message);
}

/// The process's handle. Partial sums stay in the compute type, as the gates demand of every variant.
inline cublasHandle_t cublas_handle() {
  static auto* const handle = [] {
    cublasHandle_t created = nullptr;
    check(cublasCreate(&created));
    check(cublasSetMathMode(created, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    return created;
  }();
  return handle;
}

inline cudaDataType cuda_type(DType dtype) {
  constexpr std::array types = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F,  CUDA_C_64F,
                                CUDA_R_32F, CUDA_R_16F, CUDA_R_16BF, CUDA_R_32I};
  static_assert(types.size() == dtype_names.size());
  return types.at(static_cast<std::size_t>(dtype));
}

/// "13.1.0", from a library's GetProperty function.
template <class GetProperty>
std::string library_version(GetProperty get_property) {
  std::string version;
  for (const libraryPropertyType property : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int number = 0;
    get_property(property, &number);
    if (!version.empty()) version += '.';
    version += std::to_string(number);
  }
  return version;
}

}  // namespace podium
