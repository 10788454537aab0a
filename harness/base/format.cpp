#include "harness/base/format.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>

namespace podium {
namespace {

/// Picks the first of `units`, each `step` times the last, in which the value rounds to less than `step`.
std::string with_unit(double value, double step, std::span<const std::string_view> units) {
  while (units.size() > 1 && std::round(value) >= step) {
    value /= step;
    units = units.subspan(1);
  }
  return fmt::format("{} {}", format_number(value), units.front());
}

}  // namespace

std::string format_number(double value) {
  const double size = std::abs(value);
  if (size == 0) return "0";
  if (!std::isfinite(size) || size < 1e-4 || size >= 1e9) return fmt::format("{:.2e}", value);
  const auto decimals = static_cast<int>(std::ceil(std::log10(99.95 / size)));
  return fmt::format("{:.{}f}", value, std::max(0, decimals));
}

std::string format_seconds(double seconds) {
  static constexpr std::array<std::string_view, 4> units = {"ns", "µs", "ms", "s"};
  return seconds == 0 ? "0 s" : with_unit(seconds * 1e9, 1000, units);
}

std::string format_bytes(double bytes) {
  static constexpr std::array<std::string_view, 6> units = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  return bytes < 1024 ? fmt::format("{:.0f} B", bytes) : with_unit(bytes / 1024, 1024, units);
}

std::string format_rate(double flops_per_s) {
  static constexpr std::array<std::string_view, 3> units = {"MFLOP/s", "GFLOP/s", "TFLOP/s"};
  return with_unit(flops_per_s / 1e6, 1000, units);
}

std::string format_bandwidth(double bytes_per_s) { return format_number(bytes_per_s / 1e9) + " GB/s"; }

std::string format_ratio(double ratio) { return format_number(ratio) + "×"; }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace podium
