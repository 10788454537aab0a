// What kernels take: memory that somebody else owns.
#pragma once

#include <cstddef>

#include "harness/core/scalar.hpp"

namespace podium {

template <class I>
PODIUM_HD constexpr I ceil_div(I x, std::type_identity_t<I> divisor) {
  return (x + divisor - 1) / divisor;
}

template <class I>
PODIUM_HD constexpr I round_up(I x, std::type_identity_t<I> multiple) {
  return ceil_div(x, multiple) * multiple;
}

/// A row-major matrix whose rows begin `ld` elements apart.
template <class T>
struct MatrixView {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index ld = 0;

  PODIUM_HD T& operator()(Index row, Index col) const { return data[row * ld + col]; }

  [[nodiscard]] PODIUM_HD MatrixView block(Index row, Index col, Index height, Index width) const {
    return {data + row * ld + col, height, width, ld};
  }

  template <class Constant>
    requires std::is_same_v<Constant, const T>
  PODIUM_HD operator MatrixView<Constant>() const {
    return {data, rows, cols, ld};
  }
};

/// Scratch memory, aligned to 256 bytes. Its content on entry is arbitrary.
///
/// A kernel carves its buffers off the front. Carving an empty Workspace in the same way gives the size to
/// ask for.
class Workspace {
 public:
  static constexpr std::size_t alignment = 256;

  Workspace() = default;
  explicit Workspace(void* data) : data_(static_cast<std::byte*>(data)) {}

  template <class T>
  T* take(Index count) {
    T* const taken = data_ == nullptr ? nullptr : reinterpret_cast<T*>(data_ + used_bytes_);
    used_bytes_ += round_up(static_cast<std::size_t>(count) * sizeof(T), alignment);
    return taken;
  }

  [[nodiscard]] std::size_t used_bytes() const { return used_bytes_; }

 private:
  std::byte* data_ = nullptr;
  std::size_t used_bytes_ = 0;
};

}  // namespace podium
