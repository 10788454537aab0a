#include "harness/measure/clock_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/format.hpp"

namespace podium {

bool clocks_disagree(const Measurements& measured) {
  const std::vector<Witness>& witnesses = measured.witnesses;
  const auto allowance =
      measured.doubts.contains(Doubt::busy_host) ? &Witness::busy_allowance_s : &Witness::allowance_s;
  std::size_t short_ones = 0;
  for (std::size_t i = 0; i < witnesses.size(); ++i) {
    if (measured.samples_s[i] < witnesses[i].seconds - witnesses[i].*allowance) ++short_ones;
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

void audit_times(Rival& rival, const Work& work, const Machine& machine, Mode mode) {
  Measurements& measured = rival.measured;
  const double reported_s = estimate_median(measured.samples_s).value;
  const double floor_s = hardware_floor_s(work, machine, rival.variant->on_gpu(), mode == Mode::cold);
  if (reported_s < floor_s) {
    rival.note(
        {Verdict::rule_violation, fmt::format("its process reported {}, and this hardware needs at least {}",
                                              format_seconds(reported_s), format_seconds(floor_s))});
  } else if (clocks_disagree(measured)) {
    for (std::size_t i = 0; i < measured.witnesses.size(); ++i)
      measured.samples_s[i] = std::max(measured.samples_s[i], measured.witnesses[i].seconds);
    measured.doubts[Doubt::forged_clock] = reported_s;
  }
}

}  // namespace podium
