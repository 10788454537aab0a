// Batches of small products. A team of q x q threads takes a tile of 4q x 4q, with q as small as covers a
// member in the fewest tiles, and small teams share a block. Each thread loads 4x4 of each factor for a step,
// and keeps 4x4 of C. The limit is the memory's bandwidth.
#include "kernels/gemm/batch/in_teams.hpp"

#include "harness/device/launch.cuh"
#include "kernels/common/tiles.cuh"

namespace podium {
namespace {

template <class T>
struct alignas(std::min<std::size_t>(4 * sizeof(T), 16)) Quad {
  T element[4];
};

struct TeamTiles {
  FastDivisor side;     ///< q
  FastDivisor threads;  ///< Of a team.
  int teams;            ///< In a block.
  TileOrder order;      ///< Its parts are the members.
  /// The members of C have one tile each and lie without gaps, but their rows do not hold Quads.
  bool stores_flat;

  /// A step of a factor lies in shared memory by k mod 4, then by team, by k/4 and by line.
  [[nodiscard]] PODIUM_HD int pitch() const { return side.value | 1; }
  [[nodiscard]] PODIUM_HD int plane() const { return teams * side.value * pitch(); }
};

template <class T>
PODIUM_HD bool holds_quads(MatrixView<T> matrix) {
  return (reinterpret_cast<std::uintptr_t>(matrix.data) | matrix.ld * sizeof(T)) %
             alignof(Quad<std::remove_const_t<T>>) ==
         0;
}

/// 4x4 of a factor as it is stored. What lies beyond it is zero.
template <class T>
struct Square {
  __device__ __forceinline__ Square(const Factor<T>& factor, Index first_line, Index first_p, int down,
                                    int across) {
    const MatrixView<const T> stored = factor.stored();
    const Index top = (factor.k_contiguous ? first_line : first_p) + 4 * down;
    const Index left = (factor.k_contiguous ? first_p : first_line) + 4 * across;
    const auto height = static_cast<int>(stored.rows - top);
    const auto width = static_cast<int>(stored.cols - left);
    const T* const corner = &stored(top, left);
    if (width >= 4 && holds_quads(stored)) {
#pragma unroll
      for (int i = 0; i < 4; ++i)
        rows[i] = i < height ? *reinterpret_cast<const Quad<T>*>(corner + i * stored.ld) : Quad<T>{};
    } else {
#pragma unroll
      for (int e = 0; e < 16; ++e)
        rows[e / 4].element[e % 4] =
            e / 4 < height && e % 4 < width ? corner[e / 4 * stored.ld + e % 4] : T{};
    }
  }

  __device__ __forceinline__ void stage(Quad<Sum<T>>* to, const TeamTiles& tiles, bool k_contiguous, int down,
                                        int across) const {
    to += k_contiguous ? across * tiles.pitch() + down : down * tiles.pitch() + across;
#pragma unroll
    for (int p = 0; p < 4; ++p) {
      Quad<Sum<T>> lines;
#pragma unroll
      for (int e = 0; e < 4; ++e) {
        const auto turned = convert<Sum<T>>(rows[e].element[p]);
        const auto straight = convert<Sum<T>>(rows[p].element[e]);
        lines.element[e] = k_contiguous ? turned : straight;
      }
      to[p * tiles.plane()] = lines;
    }
  }

  Quad<T> rows[4];
};

template <class T>
constexpr int widest_team = sizeof(Sum<T>) == 4 ? 16 : 8;

template <class T>
__global__ void __launch_bounds__(widest_team<T>* widest_team<T>, sizeof(Sum<T>) == 4 ? 3 : 1)
    gemm_teams_kernel(const __grid_constant__ Batch<Gemm<T>> batch, const __grid_constant__ TeamTiles tiles) {
  using S = Sum<T>;
  extern __shared__ __align__(16) unsigned char shared[];
  const int q = tiles.side.value;
  const int team = tiles.threads.divide(static_cast<int>(threadIdx.x));
  const int own = static_cast<int>(threadIdx.x) - team * tiles.threads.value;
  const int down = tiles.side.divide(own);
  const int across = own - down * q;
  // Teams beyond the batch repeat its last tile, and store nothing.
  const Index index = Index{blockIdx.x} * tiles.teams + team;
  const TilePosition at = tiles.order.at(static_cast<int>(min(index, tiles.order.count - 1)));
  const Gemm<T> gemm = batch[at.part];
  const int top = at.row * 4 * q;
  const int left = at.col * 4 * q;
  Quad<S>* const a_staged = reinterpret_cast<Quad<S>*>(shared) + team * q * tiles.pitch();
  Quad<S>* const b_staged = a_staged + 4 * tiles.plane();

  S sums[4][4] = {};
#pragma unroll 1
  for (int first_p = 0; first_p < gemm.k(); first_p += 4 * q) {
    const Square<T> a(gemm.a, top, first_p, down, across);
    const Square<T> b(gemm.b, left, first_p, down, across);
    if (first_p > 0) __syncthreads();
    a.stage(a_staged, tiles, gemm.a.k_contiguous, down, across);
    b.stage(b_staged, tiles, gemm.b.k_contiguous, down, across);
    __syncthreads();
    const int fours = min(q, ceil_div(static_cast<int>(gemm.k()) - first_p, 4));
#pragma unroll 1
    for (int four = 0; four < fours; ++four) {
#pragma unroll
      for (int p = 0; p < 4; ++p) {
        const Quad<S> x = a_staged[p * tiles.plane() + four * tiles.pitch() + down];
        const Quad<S> y = b_staged[p * tiles.plane() + four * tiles.pitch() + across];
#pragma unroll
        for (int e = 0; e < 16; ++e)
          sums[e / 4][e % 4] = multiply_add(x.element[e / 4], y.element[e % 4], sums[e / 4][e % 4]);
      }
    }
  }

  // Such a C passes through shared memory, and leaves in whole lines of the cache.
  if (tiles.stores_flat) {
    const auto size = static_cast<int>(batch.strides[2]);
    const auto n = static_cast<int>(gemm.n());
    S* const room = reinterpret_cast<S*>(shared);
    S* const corner = room + team * size + 4 * (down * n + across);
    __syncthreads();
#pragma unroll
    for (int e = 0; e < 16; ++e) {
      if (4 * down + e / 4 < static_cast<int>(gemm.m()) && 4 * across + e % 4 < n)
        corner[e / 4 * n + e % 4] = sums[e / 4][e % 4];
    }
    __syncthreads();
    const Gemm<T> first = batch[index - team];
    const int count = size * static_cast<int>(min(batch.count - (index - team), Index{tiles.teams}));
#pragma unroll 4
    for (auto e = static_cast<int>(threadIdx.x); e < count; e += static_cast<int>(blockDim.x))
      first.store(0, e, room[e]);
    return;
  }

  const Index j = left + 4 * across;
  const bool whole = j + 4 <= gemm.n() && holds_quads(gemm.c) && !gemm.reads_c();
#pragma unroll
  for (int r = 0; r < 4; ++r) {
    const Index i = top + 4 * down + r;
    if (i >= gemm.m() || index >= tiles.order.count) break;
    Quad<T> results;
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      results.element[e] = convert<T>(gemm.alpha * sums[r][e]);
      if (!whole && j + e < gemm.n()) gemm.store(i, j + e, sums[r][e]);
    }
    if (whole) *reinterpret_cast<Quad<T>*>(&gemm.c(i, j)) = results;
  }
}

}  // namespace

template <class T>
CostedPlan plan_in_teams(const Batch<Gemm<T>>& batch, const RatedCard& card) {
  const Gemm<T>& gemm = batch.first;
  const Index longer = std::max(gemm.m(), gemm.n());
  const Index q = ceil_div(longer, 4 * ceil_div(longer, 4 * widest_team<T>));
  const Index teams = std::max<Index>((sizeof(Sum<T>) == 4 ? 128 : 64) / (q * q), 1);
  const bool stores_flat = longer <= 4 * q && gemm.c.ld == gemm.n() &&
                           batch.strides[2] == gemm.m() * gemm.n() && !holds_quads(gemm.c);
  const TeamTiles tiles{
      FastDivisor(q), FastDivisor(q * q), static_cast<int>(teams),
      TileOrder(ceil_div(gemm.m(), 4 * q), ceil_div(gemm.n(), 4 * q), static_cast<int>(batch.count)),
      stores_flat};
  const Index blocks = ceil_div(tiles.order.count, teams);
  const auto run = [=](Workspace /*workspace*/, StreamHandle stream) {
    launch(gemm_teams_kernel<T>,
           {blocks, static_cast<unsigned>(teams * q * q), stream, 8 * sizeof(Quad<Sum<T>>) * tiles.plane()},
           batch, tiles);
  };

  const double share_of_peak = holds_quads(gemm.c) ? 0.45 : 0.28;
  constexpr double step_latency = 1500;
  const double rate = (std::is_same_v<Real<T>, double> ? std::min(card.f64, card.f32 / 2) : card.f32) /
                      (is_complex<T> ? 4 : 1);
  const auto products =
      static_cast<double>(ceil_div(blocks, card.multiprocessors) * round_up(teams * q * q, 32) * 16) *
      static_cast<double>(round_up(gemm.k(), 4));
  return {{.run = run,
           .route = {"teams of " + tiling_name(static_cast<int>(q), static_cast<int>(q)) + " threads",
                     core_ceiling<T>}},
          std::max(products / (share_of_peak * rate),
                   static_cast<double>(ceil_div(gemm.k(), 4 * q)) * step_latency)};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T) template CostedPlan plan_in_teams(const Batch<Gemm<T>>&, const RatedCard&);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
