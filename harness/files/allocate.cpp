#include "harness/files/allocate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <new>
#include <string>

namespace podium::files {
namespace {

std::string readable_bytes(double bytes) {
  constexpr std::array<std::string_view, 6> units = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.4g} {}", bytes, units.at(unit));
}

std::int64_t element_bytes(const Extent& extent) { return extent.is_complex ? 16 : 8; }

std::string describe_need(const Extent& extent) {
  const double elements = static_cast<double>(extent.rows) * static_cast<double>(extent.cols);
  return fmt::format("a dense {}x{} matrix needs {}", extent.rows, extent.cols,
                     readable_bytes(elements * static_cast<double>(element_bytes(extent))));
}

}  // namespace

void check_extent(const Scanner& text, const Extent& extent, std::uint64_t max_bytes) {
  if (extent.rows == 0 || extent.cols == 0) {
    text.fail(extent.offset, fmt::format("a {}x{} matrix is empty", extent.rows, extent.cols));
  }
  const auto limit =
      static_cast<std::int64_t>(std::min<std::uint64_t>(max_bytes, std::numeric_limits<std::int64_t>::max()));
  if (extent.rows > limit / element_bytes(extent) / extent.cols) {
    text.fail(extent.offset, fmt::format("{}, more than the limit of {}", describe_need(extent),
                                         readable_bytes(static_cast<double>(limit))));
  }
}

FileMatrix allocate(const Scanner& text, const Extent& extent) {
  const auto count = static_cast<std::size_t>(extent.rows * extent.cols * (extent.is_complex ? 2 : 1));
  try {
    return {.name = std::string(text.name()),
            .rows = extent.rows,
            .cols = extent.cols,
            .is_complex = extent.is_complex,
            .values = std::vector<double>(count)};
  } catch (const std::bad_alloc&) {
    text.fail(extent.offset, fmt::format("{}, more than this process can get", describe_need(extent)));
  }
}

}  // namespace podium::files
