// Room for large arrays, whose small pages would take longer to fault in than to fill.
#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace podium {

/// An empty vector with that capacity, in huge pages as far as Linux gives them.
template <class T>
std::vector<T> reserved_in_huge_pages(std::size_t count) {
  constexpr std::size_t page_bytes = std::size_t{2} << 20U;
  std::vector<T> values;
  values.reserve(count);
  void* start = values.data();
  std::size_t bytes = count * sizeof(T);
  if (std::align(page_bytes, page_bytes, start, bytes) != nullptr)
    madvise(start, bytes - bytes % page_bytes, MADV_HUGEPAGE);
  return values;
}

}  // namespace podium
