#include "kernels/gemm/dmma/tiling.hpp"

#include <limits>

#include "harness/base/error.hpp"
#include "kernels/gemm/dmma/pipelined.hpp"
#include "kernels/gemm/split_k.hpp"

namespace podium {
namespace {

// A rough model, in clocks of a multiprocessor.
constexpr double loaded_bytes_per_clock = 120;
constexpr double stored_bytes_per_clock = 32;
constexpr double step_pause = 600;
constexpr double block_overhead = 1500;
constexpr double second_kernel = 2500;
constexpr double card_bytes_per_clock = 1500;

template <class T>
double expected_clocks(const Gemm<T>& gemm, const RatedCard& card, const DmmaTile& tile, Index parts,
                       Index members) {
  const Index blocks = ceil_div(gemm.m(), tile.m) * ceil_div(gemm.n(), tile.n) * parts * members;
  const auto steps = static_cast<double>(ceil_div(ceil_div(gemm.k(), tile.k), parts));
  const Index queue = ceil_div(blocks, card.multiprocessors);
  const Index resident = std::min<Index>(tile.blocks, card.shared_bytes / tile.shared_bytes(sizeof(T)));
  const auto waves = static_cast<double>(ceil_div(queue, resident));

  // The blocks on a multiprocessor take turns at its units, but they pause at their barriers together.
  const double step = (is_complex<T> ? 4 : 1) * tile.m * tile.n * tile.k / card.f64 +
                      static_cast<double>((tile.m + tile.n) * tile.k * sizeof(T)) / loaded_bytes_per_clock;
  const double storing = static_cast<double>(tile.m * tile.n * sizeof(T)) / stored_bytes_per_clock;
  const double partial_bytes = static_cast<double>(parts * gemm.m() * gemm.n()) * sizeof(T);
  return static_cast<double>(queue) * (steps * step + storing) +
         waves * (steps * step_pause + block_overhead) +
         (parts > 1 ? second_kernel + 2 * partial_bytes / card_bytes_per_clock : 0);
}

template <class T>
double expected_clocks(const Gemm<T>& gemm, const RatedCard& card, const PipelinedTile& tile) {
  const Index waves = ceil_div(ceil_div(gemm.m(), tile.m) * ceil_div(gemm.n(), tile.n), card.multiprocessors);
  const auto depth = static_cast<double>(round_up(gemm.k(), 128 / sizeof(T)));
  const double multiplying = (is_complex<T> ? 4 : 1) * tile.m * tile.n / card.f64;
  const double storing = static_cast<double>(tile.m * tile.n * sizeof(T)) / stored_bytes_per_clock;
  return static_cast<double>(waves) *
         (depth * multiplying * tile.slowdown + 2 * storing + block_overhead / 2);
}

}  // namespace

template <class T>
DmmaTiling choose_dmma_tiling(const Gemm<T>& gemm, const RatedCard& card, double workspace_limit_bytes,
                              Index members) {
  constexpr auto tiles = dmma_tiles<T>();
  const double part_bytes = static_cast<double>(gemm.m() * round_up(gemm.n(), 2)) * sizeof(T);
  DmmaTiling best{.clocks = std::numeric_limits<double>::infinity()};
  for (int index = 0; index < std::ssize(tiles); ++index) {
    const DmmaTile& tile = tiles.at(index);
    if (tile.shared_bytes(sizeof(T)) > card.shared_bytes) continue;
    for (int parts = 1; parts <= 256; parts += 1 + parts / 8) {
      if (parts > 1 && (parts * tile.k * 4 > gemm.k() || parts * part_bytes + 256 >= workspace_limit_bytes))
        break;
      const double clocks = expected_clocks(gemm, card, tile, parts, members);
      if (clocks < best.clocks) best = {index, parts, clocks};
    }
  }
  if (card.arch != 90 || members > 1 || !suits_pipelined_dmma(gemm)) return best;
  for (int index = 0; index < std::ssize(pipelined_dmma_tiles<T>()); ++index) {
    const double clocks = expected_clocks(gemm, card, pipelined_dmma_tiles<T>().at(index));
    if (clocks < best.clocks) best = {.tile = index, .clocks = clocks, .pipelined = true};
  }
  return best;
}

template <class T>
Plan plan_dmma(const Gemm<T>& gemm, const DmmaTiling& tiling, const GemmOptions& options) {
  const auto name = [&](const auto& tiles) {
    return tiling_name(tiles.at(tiling.tile).m, tiles.at(tiling.tile).n, tiling.parts);
  };
  Workspace needed;
  PartialSums<T>(gemm.m(), gemm.n(), tiling.parts, needed);
  return {.workspace_bytes = needed.used_bytes(),
          .run = [=](Workspace workspace,
                     StreamHandle stream) { run_dmma(gemm, tiling, workspace, stream, options); },
          .route = {"dmma " + (tiling.pipelined ? name(pipelined_dmma_tiles<T>()) + " by TMA"
                                                : name(dmma_tiles<T>())),
                    "f64_tensor"}};
}

template <class T>
CostedPlan plan_fastest_dmma(const Gemm<T>& gemm, const GemmOptions& options, const RatedCard& card) {
  if (card.arch < 80) throw Unsupported("needs a card and a build of compute capability 8.0");
  const DmmaTiling tiling = choose_dmma_tiling(gemm, card, 2 * operand_bytes(gemm));
  return {plan_dmma(gemm, tiling, options), tiling.clocks};
}

template <class T>
CostedPlan plan_dmma_batch(const Batch<Gemm<T>>& batch, const RatedCard& card) {
  const DmmaTiling tiling = choose_dmma_tiling(batch.first, card, 0, batch.count);
  return {{.run = [=](Workspace /*workspace*/, StreamHandle stream) { run_dmma(batch, tiling.tile, stream); },
           .route = plan_dmma(batch.first, tiling).route},
          tiling.clocks};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T)                                                                  \
  template CostedPlan plan_dmma_batch(const Batch<Gemm<T>>&, const RatedCard&);                \
  template DmmaTiling choose_dmma_tiling(const Gemm<T>&, const RatedCard&, double, Index);     \
  template CostedPlan plan_fastest_dmma(const Gemm<T>&, const GemmOptions&, const RatedCard&); \
  template Plan plan_dmma(const Gemm<T>&, const DmmaTiling&, const GemmOptions&);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
