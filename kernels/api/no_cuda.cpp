// The GPU's side of the library in a build without CUDA.
#include "kernels/api/engine.hpp"
#include "kernels/api/requirements.hpp"

namespace podium::api {

GpuFacts find_gpu_facts() { return {}; }

bool is_device_memory(const void* /*pointer*/) { return false; }

std::unique_ptr<Engine> make_gpu_engine(StreamHandle /*stream*/, bool /*allow_emulation*/) {
  throw Failure(PODIUM_NO_GPU, missing_for_gpu({}));
}

void release_gpu_memory() {}

}  // namespace podium::api
