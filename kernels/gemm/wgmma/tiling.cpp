#include "kernels/gemm/wgmma/tiling.hpp"

#include <algorithm>
#include <limits>

namespace podium {
namespace {

// A rough model of an H100, in clocks of a multiprocessor.
constexpr double products_per_clock = 32;  // Of one line with another, over one step.
constexpr double instruction_lines = 24;   // What an instruction costs beside its lines of Y.
constexpr double l2_bytes_per_clock = 6700;
constexpr double block_bytes_per_clock = 80;
constexpr double stored_bytes_per_clock = 32;
constexpr double tile_overhead = 400;
constexpr double pair_overhead = 1500;
constexpr double pair_gain = 0.97;  // Shared loads also save power, and so keep the clock up.
constexpr double second_kernel = 2600;
constexpr double partial_bytes_per_clock = 1100;

double expected_clocks(const WgmmaWork& work, const Card& card, const FeedShape& shape) {
  const Index blocks = round_up(ceil_div(work.x_lines, shape.x_lines), shape.cluster) *
                       ceil_div(work.y_lines, shape.y_lines) * shape.parts;
  const auto waves = static_cast<double>(ceil_div(blocks, card.multiprocessors));
  const double x_lines = static_cast<double>(std::min<Index>(shape.x_lines, work.x_lines));
  const double y_lines = static_cast<double>(std::min<Index>(shape.y_lines, work.y_lines));

  // A step takes as long as the slowest of the tensor cores, the block's own loads, and all blocks' reads of
  // L2.
  const int y_pieces = work.split_f16 && shape.y_lines == 256 ? 2 : 1;
  const double multiplying = shape.x_lines * (shape.y_lines + y_pieces * instruction_lines) /
                             products_per_clock * (work.split_f16 ? 1.5 : 1);
  const double line_bytes = row_bytes * (work.straddles_cache_lines ? 1.5 : 1);
  const double missing_lines = shape.x_lines + shape.y_lines - x_lines - y_lines;
  const double loading = (x_lines + y_lines + 1.3 * missing_lines) * line_bytes / block_bytes_per_clock;
  const double sharing = (x_lines + y_lines / shape.cluster) * line_bytes * static_cast<double>(blocks) /
                         waves / l2_bytes_per_clock;
  const double step = std::max({multiplying, loading, sharing}) * (shape.cluster > 1 ? pair_gain : 1);
  const double steps = static_cast<double>(ceil_div(work.steps, shape.parts));
  const double storing =
      x_lines * y_lines * (shape.parts > 1 ? 4 : work.result_bytes) / stored_bytes_per_clock;
  const double partial_bytes = 4.0 * static_cast<double>(shape.parts * work.x_lines * work.y_lines);
  return waves * (steps * step + storing + tile_overhead) + (shape.cluster > 1 ? pair_overhead : 0) +
         (shape.parts > 1 ? second_kernel + partial_bytes / partial_bytes_per_clock : 0);
}

}  // namespace

WgmmaTiling choose_wgmma_tiling(const WgmmaWork& work, const Card& card) {
  const double part_bytes = 4.0 * static_cast<double>(round_up(work.x_lines, 2) * round_up(work.y_lines, 2));
  WgmmaTiling best{.clocks = std::numeric_limits<double>::infinity()};
  for (int tile = 0; tile < (work.split_f16 ? split_f16_tiles : std::ssize(wgmma_tiles)); ++tile) {
    const Index tile_rows = ceil_div(work.x_lines, wgmma_tiles.at(tile).x_lines);
    for (const int cluster : {2, 1}) {
      if (tile_rows % cluster != 0 && tile_rows < 8) continue;  // Too many blocks would have nothing to do.
      for (int parts = 1; parts <= card.multiprocessors; ++parts) {
        if (parts > 1 && (2 * parts > work.steps || parts * part_bytes + 256 >= work.workspace_limit_bytes))
          break;
        if ((parts - 1) * ceil_div(work.steps, parts) >= work.steps)
          continue;  // The last part would be empty.
        WgmmaTiling tiling{tile, cluster, parts};
        tiling.clocks = expected_clocks(work, card, tiling.shape());
        if (tiling.clocks < best.clocks) best = tiling;
      }
    }
  }
  return best;
}

}  // namespace podium
