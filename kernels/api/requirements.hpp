// What the GPU kernels need, and what this machine has.
#pragma once

#include <string>

namespace podium::api {

/// Versions count as CUDA's do: 13000 is 13.0.
struct GpuFacts {
  int runtime_version = 0;  ///< 0 in a build without CUDA.
  int driver_version = 0;   ///< The newest CUDA that the driver supports; 0 if there is no driver.
  std::string error;        ///< CUDA's complaint, if it has one other than that there is no card.
  std::string card;         ///< The current one; empty if there is none.
  int arch = 0;             ///< Its compute capability times ten.
  bool has_code = false;    ///< Whether this build has kernels for it.
};

GpuFacts find_gpu_facts();
bool is_device_memory(const void* pointer);

/// What keeps the kernels from running, with its remedy; else empty.
std::string missing_for_gpu(const GpuFacts& facts);

std::string describe_backend(const GpuFacts& facts);

}  // namespace podium::api
