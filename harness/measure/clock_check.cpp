#include "harness/measure/clock_check.hpp"

#include <algorithm>

namespace podium {

bool clocks_disagree(std::span<const double> reported_s, std::span<const Witness> witnesses) {
  std::size_t short_ones = 0;
  for (std::size_t i = 0; i < witnesses.size(); ++i) {
    if (reported_s[i] < witnesses[i].seconds - witnesses[i].allowance_s) ++short_ones;
  }
  return short_ones > 0 && 2 * short_ones >= witnesses.size();
}

double hardware_floor_s(const Work& work, const Machine& machine, bool on_gpu, bool cold) {
  constexpr double margin = 4;  // Room for Strassen, and for results that stay in a cache.
  // Beyond any core of today, its matrix unit and first cache included.
  constexpr double thread_flops = 4e12;
  constexpr double thread_bytes_per_s = 0.5e12;

  double flops = machine.cpu_threads * thread_flops;
  double bytes_per_s = machine.cpu_threads * thread_bytes_per_s;
  if (on_gpu) {
    flops = 0;
    for (const auto& [unit, peak] : machine.peak_flops) flops = std::max(flops, peak);
    bytes_per_s = cold ? machine.copy_bytes_per_s.value_or(0) : 0;
  }
  return std::max(flops > 0 ? work.flops / flops : 0, bytes_per_s > 0 ? work.bytes / bytes_per_s : 0) /
         margin;
}

}  // namespace podium
