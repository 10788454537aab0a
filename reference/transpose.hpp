// Transposition on the host, in tiles that fit the cache.
#pragma once

#include <algorithm>
#include <utility>

#include "harness/base/parallel.hpp"
#include "harness/core/view.hpp"

namespace podium {

inline constexpr Index transpose_tile = 32;

template <class T>
void transpose(MatrixView<const T> from, MatrixView<T> to) {
  parallel_for(ceil_div(from.rows, transpose_tile), transpose_tile * from.cols, [&](Index begin, Index end) {
    for (Index top = begin * transpose_tile; top < end * transpose_tile; top += transpose_tile) {
      for (Index j = 0; j < from.cols; ++j) {
        for (Index i = top; i < std::min(top + transpose_tile, from.rows); ++i) to(j, i) = from(i, j);
      }
    }
  });
}

template <class T>
void transpose_in_place(MatrixView<T> square) {
  const Index bands = ceil_div(square.rows, transpose_tile);
  parallel_for(bands, transpose_tile * square.cols / 2, [&](Index begin, Index end) {
    for (Index item = begin; item < end; ++item) {
      // Long and short bands alternate, which gives every thread the same work.
      const Index top = (item % 2 == 0 ? item / 2 : bands - 1 - item / 2) * transpose_tile;
      const Index bottom = std::min(top + transpose_tile, square.rows);
      for (Index j = 0; j < bottom; ++j) {
        for (Index i = std::max(top, j + 1); i < bottom; ++i) std::swap(square(i, j), square(j, i));
      }
    }
  });
}

}  // namespace podium
