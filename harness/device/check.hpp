// Turns the status codes of CUDA and its libraries into exceptions.
#pragma once

#include <cuda_runtime_api.h>

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

#include "harness/base/error.hpp"

namespace podium {

inline std::string at_location(std::string_view message, const std::source_location& where) {
  const std::string_view path = where.file_name();
  return std::string(message) + " (" + std::string(path.substr(path.rfind('/') + 1)) + ":" +
         std::to_string(where.line()) + ")";
}

inline void check(cudaError_t status, const std::source_location& where = std::source_location::current()) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const std::string message = at_location(cudaGetErrorString(status), where);
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  if (status == cudaErrorIllegalAddress || status == cudaErrorMisalignedAddress) throw BadAccess(message);
  if (status == cudaErrorNoKernelImageForDevice) throw Unsupported("this build has no code for the card");
  throw std::runtime_error(message);
}

}  // namespace podium
