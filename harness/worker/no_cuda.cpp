// Stands in for the CUDA executor in a build without the toolkit.
#include "harness/base/error.hpp"
#include "harness/worker/executor.hpp"

namespace podium {

std::unique_ptr<Executor> make_cuda_executor(int /*device*/, int /*max_arch*/, bool /*blocking*/) {
  throw Unsupported("Podium was built without the CUDA toolkit");
}

bool built_with_cuda() { return false; }

}  // namespace podium
