#include "kernels/gemm/mma/tiling.hpp"

namespace podium {
namespace {

// A rough model, in clocks of a multiprocessor.
constexpr double shared_bytes_per_clock = 128;
constexpr double share_not_overlapped = 0.3;
constexpr double memory_latency = 900;
constexpr double stored_bytes_per_clock = 32;
constexpr double block_overhead = 2500;
constexpr double second_kernel = 4000;

double expected_clocks(const MmaWork& work, const MmaTile& tile, int parts, const RatedCard& card) {
  const Index queue = ceil_div(ceil_div(work.m, tile.m) * ceil_div(work.n, tile.n) * parts * work.members,
                               card.multiprocessors);
  const auto waves = static_cast<double>(ceil_div(queue, tile.blocks));
  const auto steps = static_cast<double>(ceil_div(work.steps, parts));

  // The blocks on a multiprocessor share its tensor cores and its shared memory, and wait for loads side by
  // side.
  const double multiplying = tile.m * tile.n * work.element_clocks;
  const int warps = tile.threads() / 32;
  const double reading =
      (tile.stage_bytes() + warps * (tile.warp_m + tile.warp_n) * row_bytes) / shared_bytes_per_clock;
  const double step = std::max(multiplying, reading) + share_not_overlapped * std::min(multiplying, reading);
  const double storing = 4.0 * tile.m * tile.n / stored_bytes_per_clock;
  const double busy = static_cast<double>(queue) * (steps * step + storing);
  const double waiting = waves * steps * memory_latency / std::max(tile.stages(card) - 1, 1);
  const double streaming =
      static_cast<double>(work.members * (work.m + work.n) * work.steps * row_bytes) / card.bytes;

  const double partial_bytes = 4.0 * static_cast<double>(parts * work.m * work.n);
  return std::max({busy, waiting, streaming}) + waves * block_overhead +
         (parts > 1 ? second_kernel + partial_bytes / card.bytes : 0);
}

}  // namespace

MmaTiling cut_for_mma(const MmaWork& work, const MmaTile& tile, const RatedCard& card) {
  const double part_bytes = 4.0 * static_cast<double>(round_up(work.m, 2) * round_up(work.n, 2));
  MmaTiling best{.clocks = expected_clocks(work, tile, 1, card)};
  for (int parts = 2; parts <= tile.blocks * card.multiprocessors; ++parts) {
    if (2 * parts > work.steps || parts * part_bytes + 256 >= work.workspace_limit_bytes) break;
    if ((parts - 1) * ceil_div(work.steps, parts) >= work.steps) continue;  // The last part would be empty.
    const double clocks = expected_clocks(work, tile, parts, card);
    if (clocks < best.clocks) best = {.parts = parts, .clocks = clocks};
  }
  return best;
}

MmaTiling choose_mma_tiling(const MmaWork& work, const RatedCard& card) {
  MmaTiling best;
  for (int tile = 0; tile < std::ssize(mma_tiles); ++tile) {
    const MmaTiling cut = cut_for_mma(work, mma_tiles.at(tile), card);
    if (tile == 0 || cut.clocks < best.clocks) best = {tile, cut.parts, cut.clocks};
  }
  return best;
}

}  // namespace podium
