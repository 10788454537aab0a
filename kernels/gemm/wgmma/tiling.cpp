#include "kernels/gemm/wgmma/tiling.hpp"

#include <algorithm>
#include <limits>

namespace podium {
namespace {

// A rough model in clocks of a multiprocessor, fitted to all tilings of some 200 shapes on an H100 and an
// H200.
constexpr double products_per_clock = 32;  // Of one line with another, over one step.
constexpr double instruction_lines = 24;   // What an instruction costs beside its lines of Y.
constexpr double l2_bytes_per_clock = 7300;
constexpr double block_bytes_per_clock = 56;
constexpr double stored_bytes_per_clock = 20;
constexpr double partial_bytes_per_clock = 1600;
constexpr double missing_line_cost = 2;    // In loaded lines, for one that the copy engine fills with zeros.
constexpr double shared_line_cost = 0.73;  // Likewise, for one that a pair shares.
constexpr double tile_overhead = 400;
constexpr double pair_overhead = 950;
constexpr double pair_gain = 0.97;  // Shared loads also save power, and so keep the clock up.
constexpr double gather_overhead = 1800;
constexpr double second_kernel = 3700;
constexpr double share_not_overlapped = 0.16;
constexpr double loaded_latency = 2500;
constexpr double pair_latency = 3400;  // A stage is free only when both blocks have finished with it.
constexpr int ring_lines = 1680;       // That all stages together can hold.
constexpr int most_stages = 8;

double expected_clocks(const WgmmaWork& work, const RatedCard& card, const FeedShape& shape) {
  const Index blocks = round_up(ceil_div(work.x_lines, shape.x_lines), shape.cluster) *
                       ceil_div(work.y_lines, shape.y_lines) * shape.parts;
  const auto waves = static_cast<double>(ceil_div(blocks, card.multiprocessors));
  const double x_lines = static_cast<double>(std::min<Index>(shape.x_lines, work.x_lines));
  const double y_lines = static_cast<double>(std::min<Index>(shape.y_lines, work.y_lines));

  // A step takes as long as the slowest of the tensor cores, the block's own loads, all blocks' reads of
  // L2, and a load's share of the latency.
  const int y_pieces = work.split_f16 && shape.y_lines == 256 ? 2 : 1;
  const double multiplying = shape.x_lines * (shape.y_lines + y_pieces * instruction_lines) /
                             products_per_clock * (work.split_f16 ? 1.5 : 1);
  const double line_bytes = row_bytes * (work.straddles_cache_lines ? 1.5 : 1);
  const auto cost_of = [](double lines, int of_tile, bool has_short_box) {
    return lines + (has_short_box ? 0 : missing_line_cost * (of_tile - lines));
  };
  const double loading = (cost_of(x_lines, shape.x_lines, work.x_k_contiguous) +
                          cost_of(y_lines, shape.y_lines, work.y_k_contiguous && shape.cluster == 1) *
                              (shape.cluster > 1 ? shared_line_cost : 1)) *
                         line_bytes / block_bytes_per_clock;
  const double sharing = (x_lines + y_lines / shape.cluster) * line_bytes * static_cast<double>(blocks) /
                         waves / l2_bytes_per_clock;
  const double waiting = (shape.cluster > 1 ? pair_latency : loaded_latency) /
                         std::min(ring_lines / (shape.x_lines + shape.y_lines), most_stages);
  const double step =
      std::max({multiplying, loading, sharing, waiting}) * (shape.cluster > 1 ? pair_gain : 1);
  const double busy = waves * static_cast<double>(ceil_div(work.steps, shape.parts)) * step;
  const double streaming =
      static_cast<double>((work.x_lines + work.y_lines) * work.steps * row_bytes) / (1.1 * card.bytes);

  const double storing =
      x_lines * y_lines * (shape.parts > 1 ? 4 : work.result_bytes) / stored_bytes_per_clock;
  const double partial_bytes = 4.0 * static_cast<double>(shape.parts * work.x_lines * work.y_lines);
  return std::max(busy, streaming) + share_not_overlapped * std::min(busy, streaming) +
         waves * (storing + tile_overhead + (shape.gathers ? gather_overhead : 0)) +
         (shape.cluster > 1 ? pair_overhead * (shape.parts > 1 ? 1.4 : 1) : 0) +
         (shape.parts > 1 && !shape.gathers ? second_kernel + partial_bytes / partial_bytes_per_clock : 0);
}

}  // namespace

WgmmaTiling choose_wgmma_tiling(const WgmmaWork& work, const RatedCard& card) {
  const double part_bytes = 4.0 * static_cast<double>(round_up(work.x_lines, 2) * round_up(work.y_lines, 2));
  WgmmaTiling best{.clocks = std::numeric_limits<double>::infinity()};
  const auto consider = [&](WgmmaTiling tiling) {
    tiling.clocks = expected_clocks(work, card, tiling.shape());
    if (tiling.clocks < best.clocks) best = tiling;
  };
  for (int tile = 0; tile < (work.split_f16 ? split_f16_tiles : wgmma_tile_count(work.result_bytes));
       ++tile) {
    const Index tile_rows = ceil_div(work.x_lines, wgmma_tiles.at(tile).x_lines);
    for (const int cluster : {2, 1}) {
      if (tile_rows % cluster != 0 && tile_rows < 8) continue;  // Too many blocks would have nothing to do.
      for (int parts = 1; parts <= card.multiprocessors; ++parts) {
        if (parts > 1 && (2 * parts > work.steps || parts * part_bytes + 256 >= work.workspace_limit_bytes))
          break;
        if ((parts - 1) * ceil_div(work.steps, parts) >= work.steps)
          continue;  // The last part would be empty.
        consider({tile, cluster, parts});
      }
    }
    if (!work.split_f16 && work.steps >= 4) consider({.tile = tile, .parts = 2, .gathers = true});
  }
  return best;
}

}  // namespace podium
