#include "kernels/gemm/ozaki/slabs.hpp"

#include <algorithm>

namespace podium {
namespace {

constexpr Index least_slab = plane_tile.y_lines;
static_assert(least_slab == plane_tile.x_lines * plane_tile.cluster);

/// Beyond this, the rows of a factor's planes would not be counted in 32 bits.
constexpr double most_bytes = 0x1p37;

// A rough model, in clocks of a multiprocessor.
constexpr double share_of_bandwidth = 0.83;
constexpr double guard_overhead = 12000;
constexpr double slab_overhead = 8000;
constexpr double rejection_overhead = 36000;

}  // namespace

template <class T>
std::optional<SlabShape> choose_slabs(const Gemm<T>& gemm, bool surveys, double workspace_limit_bytes) {
  const auto narrower = [](Index whole, Index now) {
    const Index evenly = round_up(ceil_div(whole, ceil_div(whole, now) + 1), least_slab);
    return std::min(evenly, round_up(now, least_slab) - least_slab);
  };
  for (SlabShape shape{gemm.m(), gemm.n()};;) {
    Workspace needed;
    OzakiBuffers<T>(gemm, shape, surveys, needed);
    if (static_cast<double>(needed.used_bytes()) < std::min(workspace_limit_bytes, most_bytes)) return shape;
    if (std::max(shape.rows, shape.cols) <= least_slab) return std::nullopt;
    if (shape.rows >= shape.cols) {
      shape.rows = narrower(gemm.m(), shape.rows);
    } else {
      shape.cols = narrower(gemm.n(), shape.cols);
    }
  }
}

template <class T>
double expected_clocks(const Gemm<T>& gemm, const SlabShape& shape, const RatedCard& card) {
  constexpr Index planes = planes_per_modulus<T> * usual_moduli<T>;
  const Index row_slabs = ceil_div(gemm.m(), shape.rows);
  const Index col_slabs = ceil_div(gemm.n(), shape.cols);
  const auto steps = static_cast<double>(ceil_div(gemm.k(), row_bytes));
  const double multiplying =
      plane_product_clocks(shape.rows, shape.cols, gemm.k(), planes, card) + slab_overhead;

  const auto m = static_cast<double>(gemm.m());
  const auto n = static_cast<double>(gemm.n());
  const double packed_lines = n + m * static_cast<double>(row_slabs > 1 ? col_slabs : 1);
  const double bytes = steps * row_bytes * ((m + n) * sizeof(T) + packed_lines * (sizeof(T) + planes)) +
                       m * n * (planes + (gemm.reads_c() ? 2 : 1) * sizeof(T));
  return guard_overhead + static_cast<double>(row_slabs * col_slabs) * multiplying +
         bytes / (share_of_bandwidth * card.bytes);
}

template <class T>
double rejection_clocks(const Gemm<T>& gemm, const RatedCard& card) {
  return rejection_overhead + static_cast<double>((gemm.m() + gemm.n()) * gemm.k() * sizeof(T)) /
                                  (share_of_bandwidth * card.bytes);
}

#define PODIUM_INSTANTIATE(T)                                                   \
  template double rejection_clocks(const Gemm<T>&, const RatedCard&);           \
  template std::optional<SlabShape> choose_slabs(const Gemm<T>&, bool, double); \
  template double expected_clocks(const Gemm<T>&, const SlabShape&, const RatedCard&);
PODIUM_FOR_OZAKI_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
