// The tiles of the wgmma pipeline, and the choice among them.
#pragma once

#include <array>

#include "kernels/gemm/tma/feed.hpp"

namespace podium {

struct WgmmaTile {
  int x_lines;  ///< 64 for each consuming warpgroup.
  int y_lines;
};

inline constexpr std::array<WgmmaTile, 6> wgmma_tiles = {
    {{128, 256}, {128, 128}, {128, 64}, {128, 192}, {64, 64}, {64, 128}}};

/// tf32 lacks the last, whose one warpgroup would wait for its own reads of shared memory.
constexpr int wgmma_tile_count(std::size_t element_bytes) {
  return static_cast<int>(wgmma_tiles.size()) - (element_bytes == 4 ? 1 : 0);
}

/// `split_f16` is built with the first so many.
inline constexpr int split_f16_tiles = 4;

struct WgmmaTiling {
  int tile = 0;  ///< An index into wgmma_tiles.
  int cluster = 1;
  int parts = 1;
  double clocks = 0;     ///< The time that the cost model expects.
  bool gathers = false;  ///< As in FeedShape.

  [[nodiscard]] std::string name() const {
    return tiling_name(shape().x_lines, shape().y_lines, parts) + (cluster > 1 ? ", in pairs"
                                                                   : gathers   ? " in a cluster"
                                                                               : "");
  }
  [[nodiscard]] FeedShape shape() const {
    return {wgmma_tiles.at(tile).x_lines, wgmma_tiles.at(tile).y_lines, cluster, parts, false, gathers};
  }
  /// Those whose sums pass through the workspace.
  [[nodiscard]] int stored_parts() const { return gathers ? 1 : parts; }
};

/// What the cost model needs to know of a product.
struct WgmmaWork {
  Index x_lines = 0;
  Index y_lines = 0;
  Index steps = 0;                     ///< Of 128 bytes along k.
  int result_bytes = 0;                ///< Of one element.
  bool split_f16 = false;              ///< Six instructions a step, not four.
  bool straddles_cache_lines = false;  ///< Rows of a factor start off 128-byte boundaries.
  double workspace_limit_bytes = 0;
  bool x_k_contiguous = true;
  bool y_k_contiguous = true;
};

WgmmaTiling choose_wgmma_tiling(const WgmmaWork& work, const RatedCard& card);

}  // namespace podium
