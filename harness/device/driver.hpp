// The driver's functions come through the runtime, so that the program starts without the driver's library.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

namespace podium {

/// The function as CUDA `version` has it, where 12050 is 12.5. Null if the driver lacks it.
template <class Function>
Function* driver_function(const char* name, int version) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault);
#else
  // This runtime finds nothing newer than itself, but the driver does.
  void* find = nullptr;
  cudaGetDriverEntryPoint("cuGetProcAddress", &find, cudaEnableDefault);
  if (find != nullptr)
    reinterpret_cast<decltype(&cuGetProcAddress)>(find)(name, &function, version, CU_GET_PROC_ADDRESS_DEFAULT,
                                                        nullptr);
#endif
  cudaGetLastError();
  return reinterpret_cast<Function*>(function);
}

}  // namespace podium
