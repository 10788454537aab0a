#include "harness/files/allocate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <new>
#include <string>

#include "harness/base/huge_pages.hpp"

namespace podium::files {
namespace {

std::int64_t element_bytes(const Extent& extent) { return extent.is_complex ? 16 : 8; }

std::string readable_bytes(double bytes) {
  constexpr std::array<std::string_view, 6> units = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.4g} {}", bytes, units.at(unit));
}

std::string describe_need(const Extent& extent) {
  const double elements = static_cast<double>(extent.rows) * static_cast<double>(extent.cols);
  return fmt::format("a dense {}x{} matrix needs {}", extent.rows, extent.cols,
                     readable_bytes(elements * static_cast<double>(element_bytes(extent))));
}

/// Room for a checked extent.
std::vector<double> reserve(const Scanner& text, const Extent& extent) {
  try {
    return reserved_in_huge_pages<double>(extent.rows * extent.cols * element_bytes(extent) / sizeof(double));
  } catch (const std::bad_alloc&) {
    text.fail(extent.offset, fmt::format("{}, more than this process can get", describe_need(extent)));
  }
}

}  // namespace

std::string describe_limit(std::uint64_t max_bytes) {
  return fmt::format("the limit of {} (--input-limit)", readable_bytes(static_cast<double>(max_bytes)));
}

std::string objection_to(const Extent& extent, std::uint64_t max_bytes) {
  if (extent.rows == 0 || extent.cols == 0)
    return fmt::format("a {}x{} matrix is empty", extent.rows, extent.cols);
  const auto limit =
      static_cast<std::int64_t>(std::min<std::uint64_t>(max_bytes, std::numeric_limits<std::int64_t>::max()));
  if (extent.rows <= limit / element_bytes(extent) / extent.cols) return "";
  return fmt::format("{}, more than {}", describe_need(extent), describe_limit(max_bytes));
}

void check_extent(const Scanner& text, const Extent& extent, std::uint64_t max_bytes) {
  const std::string objection = objection_to(extent, max_bytes);
  if (!objection.empty()) text.fail(extent.offset, objection);
}

FileMatrix allocate(const Scanner& text, const Extent& extent) {
  FileMatrix matrix{.name = std::string(text.name()),
                    .rows = extent.rows,
                    .cols = extent.cols,
                    .is_complex = extent.is_complex,
                    .values = reserve(text, extent)};
  matrix.values.resize(static_cast<std::size_t>(extent.rows * extent.cols * (extent.is_complex ? 2 : 1)));
  return matrix;
}

MatrixBuilder::MatrixBuilder(const Scanner& text, const Extent& most, std::uint64_t max_bytes)
    : text_(text), most_(most), max_bytes_(max_bytes) {
  check_extent(text_, most_, max_bytes_);
  values_ = reserve(text_, most_);
}

void MatrixBuilder::become_complex() {
  most_.is_complex = true;
  check_extent(text_, most_, max_bytes_);
  std::vector<double> pairs = reserve(text_, most_);
  for (const double value : values_) pairs.insert(pairs.end(), {value, 0});
  values_ = std::move(pairs);
}

FileMatrix MatrixBuilder::to_matrix(std::int64_t cols) && {
  return {.name = std::string(text_.name()),
          .rows = size() / cols,
          .cols = cols,
          .is_complex = most_.is_complex,
          .values = std::move(values_)};
}

}  // namespace podium::files
