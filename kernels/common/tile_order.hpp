// Which tile of C, and which part of k, a block works on.
#pragma once

#include <algorithm>

#include "harness/base/error.hpp"
#include "kernels/common/fast_divisor.hpp"

namespace podium {

struct TilePosition {
  int row;
  int col;
  int part;
};

/// Walks the tiles in bands of rows, down each column of a band in turn. Blocks that run at the same time
/// then cover a compact patch of C, and find most of their inputs in L2.
class TileOrder {
 public:
  TileOrder(Index tile_rows, Index tile_cols, int parts = 1, Index band = 8)
      : count(tile_rows * tile_cols * parts),
        part_tiles_(tile_rows * tile_cols),
        band_tiles_(std::min(band, tile_rows) * tile_cols),
        height_(std::min(band, tile_rows)),
        last_height_((tile_rows - 1) % band + 1),
        last_band_(static_cast<int>((tile_rows - 1) / band)) {
    if (count > INT32_MAX) throw Unsupported("has more tiles than one launch can take");
  }

  [[nodiscard]] PODIUM_HD TilePosition at(int index) const {
    const int part = part_tiles_.divide(index);
    const int tile = index - part * part_tiles_.value;
    const int band = band_tiles_.divide(tile);
    const int within = tile - band * band_tiles_.value;
    const FastDivisor height = band == last_band_ ? last_height_ : height_;
    const int col = height.divide(within);
    return {band * height_.value + within - col * height.value, col, part};
  }

  Index count;

 private:
  FastDivisor part_tiles_;
  FastDivisor band_tiles_;
  FastDivisor height_;
  FastDivisor last_height_;
  int last_band_;
};

}  // namespace podium
