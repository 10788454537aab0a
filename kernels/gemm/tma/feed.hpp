// Describes a product to Hopper's tensor copy engine (TMA): which tiles there are, and how each is loaded.
//
// The product's two sides are called X and Y here, since a kernel may exchange A and B. A stage of the
// pipeline holds 128 bytes of k for every line of both tiles, in boxes with 128-byte rows that are swizzled
// against bank conflicts.
#pragma once

#include <cuda.h>

#include "kernels/gemm/gemm.hpp"

namespace podium {

inline constexpr int row_bytes = 128;

struct TmaFactor {
  CUtensorMap map;
  int boxes;  ///< In one tile.
  int box_lines;
  bool k_contiguous;
};

struct FeedShape {
  int x_lines = 0;  ///< Of a tile.
  int y_lines = 0;
  int cluster = 1;  ///< Blocks that have neighbouring tiles of X and share the loads of one tile of Y.
  int parts = 1;    ///< Of k.
};

struct Feed {
  TmaFactor x;
  TmaFactor y;
  int cluster;
  int tile_rows;  ///< Counted in clusters.
  int tile_cols;
  int parts;
  int steps;  ///< Stages that cover k.
  int step_depth;
  int blocks;  ///< To launch. Each takes tiles in turn until none is left.
};

/// The matrix's rows must be aligned to 16 bytes. Loads beyond it give zeros, and stores beyond it are
/// dropped.
CUtensorMap make_tensor_map(const void* data, Index rows, Index cols, Index ld, int element_bytes,
                            int box_rows);

template <class T>
TmaFactor make_tma_factor(const Factor<T>& factor, int tile_lines, int sharers) {
  const MatrixView<const T> stored = factor.stored();
  const int box_lines = factor.k_contiguous ? tile_lines / sharers : row_bytes / static_cast<int>(sizeof(T));
  return {make_tensor_map(stored.data, stored.rows, stored.cols, stored.ld, sizeof(T), box_lines),
          tile_lines / box_lines, box_lines, factor.k_contiguous};
}

/// The fewest blocks that finish so many tiles in the fewest waves.
int persistent_blocks(Index cluster_tiles, int cluster);

template <class T>
Feed make_feed(const Factor<T>& x, const Factor<T>& y, const FeedShape& shape) {
  constexpr int step_depth = row_bytes / sizeof(T);
  const Index tile_rows = ceil_div(x.lines, shape.x_lines * shape.cluster);
  const Index tile_cols = ceil_div(y.lines, shape.y_lines);
  return {.x = make_tma_factor(x, shape.x_lines, 1),
          .y = make_tma_factor(y, shape.y_lines, shape.cluster),
          .cluster = shape.cluster,
          .tile_rows = static_cast<int>(tile_rows),
          .tile_cols = static_cast<int>(tile_cols),
          .parts = shape.parts,
          .steps = static_cast<int>(ceil_div(x.depth, step_depth)),
          .step_depth = step_depth,
          .blocks = persistent_blocks(tile_rows * tile_cols * shape.parts, shape.cluster)};
}

}  // namespace podium
