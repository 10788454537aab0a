// Describes a product to Hopper's tensor copy engine (TMA): which tiles there are, and how each is loaded.
//
// The product's two sides are called X and Y here, since a kernel may exchange A and B. A stage of the
// pipeline holds 128 bytes of k for every line of both tiles, in boxes with 128-byte rows that are swizzled
// against bank conflicts.
#pragma once

#include <cuda.h>

#include "kernels/common/tile_order.hpp"
#include "kernels/gemm/gemm.hpp"

namespace podium {

/// Lines in a block of a `BlockedTile`.
inline constexpr int blocked_lines = 128;

struct FeedShape {
  int x_lines = 0;  ///< Of a tile.
  int y_lines = 0;
  int cluster = 1;  ///< Blocks that have neighbouring tiles of X and share the loads of one tile of Y.
  int parts = 1;    ///< Of k.
  /// The kernel may find on the device that it needs fewer parts, so its waves cannot be counted beforehand.
  bool open_ended = false;
  /// The blocks of a tile's two parts form a cluster and add their sums there. They share no loads.
  bool gathers = false;
};

struct Feed {
  CUtensorMap x;
  CUtensorMap y;
  TileOrder order;  ///< Its rows count clusters.
  int cluster;
  int steps;  ///< Stages that cover k.
  int part_steps;
  int blocks;    ///< To launch. Each takes tiles in turn until none is left.
  int gathered;  ///< 2 if it gathers, else 1.
  int x_bytes;   ///< That a step loads.
  int y_bytes;
};

/// The matrix's rows must be aligned to 16 bytes. Loads beyond it give zeros, and stores beyond it are
/// dropped.
CUtensorMap make_tensor_map(const void* data, Index rows, Index cols, Index ld, int element_bytes,
                            int box_rows);

/// The copy engine has no elements wider than this, and moves those as pairs.
inline constexpr int widest_copied_bytes = 8;

/// A box holds `lines` lines if they are k-contiguous, and else is square.
template <class T>
CUtensorMap make_tensor_map(const Factor<T>& factor, int lines) {
  constexpr int pieces = ceil_div<int>(sizeof(T), widest_copied_bytes);
  const MatrixView<const T> stored = factor.stored();
  return make_tensor_map(stored.data, stored.rows, pieces * stored.cols, pieces * stored.ld,
                         sizeof(T) / pieces,
                         factor.k_contiguous ? lines : row_bytes / static_cast<int>(sizeof(T)));
}

struct FeedExtent {
  Index x_lines;
  Index y_lines;
  Index steps;
};

Feed make_feed(const CUtensorMap& x, const CUtensorMap& y, const FeedExtent& extent, const FeedShape& shape,
               int spared_multiprocessors);

template <class T>
Feed make_feed(const Factor<T>& x, const Factor<T>& y, const FeedShape& shape,
               int spared_multiprocessors = 0) {
  // The copy engine is slow to fill in zeros. So the box of a thin factor ends with it, and the rest of the
  // tile holds rubbish, whose products are not stored.
  const auto loaded = [](const Factor<T>& factor, int lines) {
    return factor.k_contiguous ? static_cast<int>(std::min<Index>(factor.lines, lines)) : lines;
  };
  const int x_lines = loaded(x, shape.x_lines);
  const int y_lines = shape.cluster > 1 ? shape.y_lines : loaded(y, shape.y_lines);
  Feed feed =
      make_feed(make_tensor_map(x, x_lines), make_tensor_map(y, y_lines / shape.cluster),
                {x.lines, y.lines, ceil_div(x.depth, row_bytes / sizeof(T))}, shape, spared_multiprocessors);
  feed.x_bytes = x_lines * row_bytes;
  feed.y_bytes = y_lines * row_bytes;
  return feed;
}

}  // namespace podium
