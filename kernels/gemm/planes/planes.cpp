#include "kernels/gemm/planes/planes.hpp"

namespace podium {

double plane_product_clocks(Index m, Index n, Index k, Index planes, const RatedCard& card) {
  // In clocks of a multiprocessor that does f64. Power keeps the int8 units slower.
  constexpr double wgmma_step_clocks = 1260;
  constexpr double share_of_mma_rate = 0.8;
  constexpr double tile_overhead = 2400;
  const Index tile_pairs =
      planes * ceil_div(m, Index{plane_tile.x_lines} * plane_tile.cluster) * ceil_div(n, plane_tile.y_lines);
  const Index waves = ceil_div(tile_pairs, ceil_div(card.multiprocessors, plane_tile.cluster));
  const double step_clocks =
      card.arch == 90 ? wgmma_step_clocks
                      : plane_tile.x_lines * plane_tile.y_lines * row_bytes / (share_of_mma_rate * card.int8);
  return static_cast<double>(waves) *
         (static_cast<double>(ceil_div(k, row_bytes)) * step_clocks + tile_overhead);
}

}  // namespace podium
