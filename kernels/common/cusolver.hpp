// cuSOLVER's handle and status codes, and its typed routines under one name.
#pragma once

#include <cusolverDn.h>

#include <tuple>

#include "harness/device/cublas.hpp"

namespace podium {

inline void check(cusolverStatus_t status,
                  const std::source_location& where = std::source_location::current()) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  const std::string message = at_location("cuSOLVER status " + std::to_string(status), where);
  if (status == CUSOLVER_STATUS_NOT_SUPPORTED || status == CUSOLVER_STATUS_INVALID_VALUE)
    throw Unsupported(message);
  throw std::runtime_error(message);
}

struct CusolverHandles {
  CusolverHandles() {
    check(cusolverDnCreate(&solver));
    check(cusolverDnCreateParams(&parameters));
    // The gates ask for no repeatable bits, so cuSOLVER may use whatever is fastest.
    check(cusolverDnSetDeterministicMode(solver, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS));
  }
  cusolverDnHandle_t solver = nullptr;
  cusolverDnParams_t parameters = nullptr;
};

/// The process's handles.
inline const CusolverHandles& cusolver_handles() {
  static const CusolverHandles made;
  return made;
}

/// The one of four things, in the order S, D, C, Z, that belongs to T.
template <class T, class... Choices>
constexpr auto for_blas_type(Choices... choices) {
  return std::get<static_cast<std::size_t>(dtype_of<T>())>(std::tuple(choices...));
}

/// The pointer as cuSOLVER's typed routines take it.
template <class T>
auto* as_cuda(T* elements) {
  return reinterpret_cast<decltype(for_blas_type<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}))*>(
      elements);
}

}  // namespace podium
