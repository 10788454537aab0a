#include "harness/measure/card_monitor.hpp"

#include <dlfcn.h>

#include <array>

namespace podium {
namespace {

// From nvml.h, which a build without the CUDA toolkit lacks.
constexpr int success = 0;
constexpr int insufficient_size = 7;
constexpr int missing = -1;
constexpr int sm_clock = 1;
constexpr unsigned long long power_or_heat = 0x04 | 0x08 | 0x20 | 0x40 | 0x80;

}  // namespace

template <class... Arguments>
int CardMonitor::call(const char* name, Arguments... arguments) const {
  void* const function = library_ == nullptr ? nullptr : dlsym(library_, name);
  return function == nullptr ? missing : reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

// NVML stays loaded until the process ends.
CardMonitor::CardMonitor(const std::string& uuid)
    : library_(uuid.empty() ? nullptr : dlopen("libnvidia-ml.so.1", RTLD_NOW)) {
  if (call("nvmlInit_v2") != success ||
      call("nvmlDeviceGetHandleByUUID", uuid.c_str(), &device_) != success) {
    library_ = nullptr;
    device_ = nullptr;
  }
}

CardReading CardMonitor::read() const {
  CardReading reading;
  unsigned megahertz = 0;
  unsigned milliwatts = 0;
  unsigned long long reasons = 0;
  if (call("nvmlDeviceGetClockInfo", device_, sm_clock, &megahertz) == success) reading.clock_mhz = megahertz;
  if (call("nvmlDeviceGetPowerUsage", device_, &milliwatts) == success) reading.power_w = milliwatts * 1e-3;
  if (call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reasons) == success) {
    reading.throttled = (reasons & power_or_heat) != 0;
  }
  return reading;
}

std::optional<double> CardMonitor::power_limit_w() const {
  unsigned milliwatts = 0;
  if (call("nvmlDeviceGetEnforcedPowerLimit", device_, &milliwatts) != success) return std::nullopt;
  return milliwatts * 1e-3;
}

std::string CardMonitor::driver_version() const {
  std::array<char, 96> text{};
  call("nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size()));
  return text.data();
}

int CardMonitor::processes() const {
  unsigned count = 0;
  const int status =
      call("nvmlDeviceGetComputeRunningProcesses_v3", device_, &count, static_cast<void*>(nullptr));
  return status == insufficient_size ? static_cast<int>(count) : 0;
}

}  // namespace podium
