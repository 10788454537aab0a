// The tiles of the mma pipeline, and the choice among them.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/gemm/gemm.hpp"

namespace podium {

struct MmaTile {
  int m, n;
  int warp_m, warp_n;
  int blocks;  ///< That a multiprocessor should hold.

  [[nodiscard]] constexpr int threads() const { return m / warp_m * (n / warp_n) * 32; }
  [[nodiscard]] constexpr int stage_bytes() const { return (m + n) * row_bytes; }

  /// Turing has no asynchronous copies, and holds the next step in registers instead.
  [[nodiscard]] int stages(const Card& card) const {
    return card.arch < 80 ? 1
                          : std::clamp(static_cast<int>(card.shared_bytes) / blocks / stage_bytes(), 2, 3);
  }
};

inline constexpr std::array<MmaTile, 2> mma_tiles = {{{128, 256, 64, 64, 1}, {64, 128, 32, 64, 2}}};

/// `split_f16` needs a second set of sums, and both halves of its numbers at once.
inline constexpr MmaTile split_mma_tile = {128, 128, 64, 32, 1};

struct MmaTiling {
  int tile = 0;  ///< An index into mma_tiles.
  int parts = 1;
  double clocks = 0;  ///< The time that the cost model expects.
};

/// What the cost model needs to know of a product.
struct MmaWork {
  Index m = 0;
  Index n = 0;
  Index steps = 0;
  /// The tensor cores' clocks for one step of one element of C.
  double element_clocks = 0;
  double workspace_limit_bytes = 0;
  Index members = 1;
};

/// The best number of parts of k for a tile.
MmaTiling cut_for_mma(const MmaWork& work, const MmaTile& tile, const RatedCard& card);

MmaTiling choose_mma_tiling(const MmaWork& work, const RatedCard& card);

}  // namespace podium
