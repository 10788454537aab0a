// The tiles that `dmma` is built with, and the choice among them.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/gemm/gemm.hpp"

namespace podium {

struct DmmaTile {
  int m, n, k;
  int warp_m, warp_n;
  int stages;
  int blocks;  ///< Resident on a multiprocessor, as far as registers go.

  [[nodiscard]] constexpr int threads() const { return m / warp_m * (n / warp_n) * 32; }

  /// Elements in one stage of a factor's tile, whichever way it lies. The padding keeps fragment reads free
  /// of bank conflicts: four elements on a row along k, and 32 bytes on a row across it.
  [[nodiscard]] constexpr int stage_elements(int lines, int element_bytes) const {
    return std::max(lines * (k + 4), k * (lines + 32 / element_bytes));
  }

  [[nodiscard]] constexpr std::size_t shared_bytes(int element_bytes) const {
    return static_cast<std::size_t>(stages) * element_bytes *
           (stage_elements(m, element_bytes) + stage_elements(n, element_bytes));
  }
};

template <class T>
constexpr auto dmma_tiles() {
  if constexpr (is_complex<T>) {
    return std::array<DmmaTile, 4>{{{64, 64, 8, 32, 32, 4, 2},
                                    {32, 32, 16, 16, 16, 4, 3},
                                    {64, 8, 16, 16, 8, 4, 4},
                                    {16, 64, 16, 16, 16, 3, 3}}};
  } else {
    return std::array<DmmaTile, 5>{{{128, 64, 16, 64, 32, 3, 2},
                                    {64, 64, 16, 32, 32, 3, 3},
                                    {32, 32, 32, 16, 16, 4, 4},
                                    {64, 16, 32, 16, 16, 4, 4},
                                    {16, 64, 32, 16, 16, 4, 4}}};
  }
}

struct DmmaTiling {
  int tile = 0;       ///< An index into dmma_tiles, or pipelined_dmma_tiles.
  int parts = 1;      ///< Of k.
  double clocks = 0;  ///< The time that the cost model expects.
  bool pipelined = false;
};

template <class T>
DmmaTiling choose_dmma_tiling(const Gemm<T>& gemm, const RatedCard& card, double workspace_limit_bytes,
                              Index members = 1);

/// Enqueues the kernel. It does nothing if `only_if` points to 0.
template <class T>
void run_dmma(const Gemm<T>& gemm, const DmmaTiling& tiling, Workspace workspace, StreamHandle stream,
              const GemmOptions& options, const int* only_if = nullptr);

template <class T>
void run_dmma(const Batch<Gemm<T>>& batch, int tile, StreamHandle stream);

template <class T>
Plan plan_dmma(const Gemm<T>& gemm, const DmmaTiling& tiling, const GemmOptions& options = {});

template <class T>
CostedPlan plan_fastest_dmma(const Gemm<T>& gemm, const GemmOptions& options = {},
                             const RatedCard& card = rated_card());

template <class T>
CostedPlan plan_dmma_batch(const Batch<Gemm<T>>& batch, const RatedCard& card = rated_card());

}  // namespace podium
