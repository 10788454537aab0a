// Clocks, power, throttling and other users of the card, through NVML. The library is loaded at run time, and
// without it every reading is empty.
#pragma once

#include <optional>
#include <string>

namespace podium {

struct CardReading {
  std::optional<double> clock_mhz;
  std::optional<double> power_w;
  bool throttled = false;  ///< Slowed by power or heat.
};

class CardMonitor {
 public:
  explicit CardMonitor(const std::string& uuid);

  [[nodiscard]] bool available() const { return device_ != nullptr; }
  [[nodiscard]] CardReading read() const;
  [[nodiscard]] std::optional<double> power_limit_w() const;
  [[nodiscard]] std::string driver_version() const;
  /// The number of processes that compute on the card, Podium's own workers included.
  [[nodiscard]] int processes() const;

 private:
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const;

  void* library_ = nullptr;
  void* device_ = nullptr;
};

}  // namespace podium
