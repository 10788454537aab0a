#include "kernels/api/requirements.hpp"

#include <fmt/format.h>

namespace podium::api {
namespace {

constexpr int oldest_arch = 75;

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

std::string card_text(const GpuFacts& facts) {
  return fmt::format("{} (compute capability {}.{})", facts.card, facts.arch / 10, facts.arch % 10);
}

}  // namespace

std::string missing_for_gpu(const GpuFacts& facts) {
  if (facts.runtime_version == 0)
    return "this libpodium was built without CUDA; build it with -Dcuda=enabled";
  const int major = facts.runtime_version / 1000;
  if (facts.driver_version == 0) {
    return fmt::format("no NVIDIA driver was found; install one that supports CUDA {}", major);
  }
  // Within a major version, any driver serves any runtime.
  if (facts.driver_version / 1000 < major) {
    return fmt::format(
        "the NVIDIA driver supports CUDA {}, and the runtime is {}; install a driver for CUDA {}",
        version_text(facts.driver_version), version_text(facts.runtime_version), major);
  }
  if (!facts.card.empty() && facts.arch < oldest_arch) {
    return fmt::format("{} is too old: {}.{} is needed", card_text(facts), oldest_arch / 10,
                       oldest_arch % 10);
  }
  if (!facts.error.empty()) return "CUDA cannot open the GPU: " + facts.error;
  if (facts.card.empty()) return "no NVIDIA GPU was found; if there is one, check CUDA_VISIBLE_DEVICES";
  if (!facts.has_code) {
    return fmt::format("this libpodium has no code for {}; build it with -Dgpu_archs={}", card_text(facts),
                       facts.arch);
  }
  return "";
}

std::string describe_backend(const GpuFacts& facts) {
  const std::string missing = missing_for_gpu(facts);
  if (!missing.empty()) return "OpenBLAS on the CPU: " + missing;
  return fmt::format("{}, CUDA runtime {}, driver for CUDA {}", card_text(facts),
                     version_text(facts.runtime_version), version_text(facts.driver_version));
}

}  // namespace podium::api
