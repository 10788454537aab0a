// Batches of small products. A team of q x q threads takes a tile of 4q x 4q, with q as small as covers a
// member in the fewest tiles, and small teams share a block. Each thread loads 4x4 of each factor for a step,
// and keeps 4x4 of C. Members whose rows are not aligned for that, but which lie without gaps, pass through
// shared memory whole. The limit is the memory's bandwidth.
#include "kernels/gemm/batch/in_teams.hpp"

#include "harness/device/launch.cuh"
#include "kernels/common/async_copy.cuh"
#include "kernels/common/shared_address.cuh"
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

template <class E>
__device__ __forceinline__ void start_copy(E* to, const E* from) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(E) >= 4) {
    copy_async<sizeof(E)>(shared_address(to), from, sizeof(E));
  } else
#endif
    *to = *from;
}

/// Starts to copy elements into shared memory, where they lie as far from a multiple of 16 bytes as they did.
/// Moves `room` past them.
template <class T>
__device__ __forceinline__ const T* stage_flat(Vector<T>*& room, const T* from, int count) {
  static_assert(alignof(T) == sizeof(T));
  constexpr int width = Vector<T>::size;
  const auto thread = static_cast<int>(threadIdx.x);
  const auto shift = static_cast<int>(reinterpret_cast<std::uintptr_t>(from) / sizeof(T) % width);
  T* const to = reinterpret_cast<T*>(room) + shift;
  const int head = min((width - shift) % width, count);
  const int tail = count - (count - head) % width;
#pragma unroll 2
  for (int e = head + thread * width; e < tail; e += static_cast<int>(blockDim.x) * width)
    start_copy(reinterpret_cast<Vector<T>*>(to + e), reinterpret_cast<const Vector<T>*>(from + e));
  const int single = thread < head ? thread : tail + thread - head;
  if (single < count) start_copy(to + single, from + single);
  room += count / width + 2;
  return to;
}

#if __CUDA_ARCH__ >= 800
constexpr int most_flat_blocks = 5;
#else
constexpr int most_flat_blocks = 4;  // Turing's multiprocessor holds 1024 threads.
#endif

/// For members of one tile that lie without gaps, so that a block's share of an operand is one run of memory.
template <class T>
__global__ void __launch_bounds__(widest_team<T>* widest_team<T>, sizeof(Sum<T>) == 4 ? most_flat_blocks : 1)
    gemm_flat_kernel(const __grid_constant__ Batch<Gemm<T>> batch, const __grid_constant__ TeamTiles tiles) {
  using S = Sum<T>;
  extern __shared__ __align__(16) unsigned char operands[];
  const Index first_member = Index{blockIdx.x} * tiles.teams;
  const Gemm<T> gemm = batch[first_member];
  const auto members = static_cast<int>(min(batch.count - first_member, Index{tiles.teams}));
  const auto m = static_cast<int>(gemm.m());
  const auto n = static_cast<int>(gemm.n());
  const auto k = static_cast<int>(gemm.k());
  auto* room = reinterpret_cast<Vector<T>*>(operands);
  const T* const a = stage_flat(room, gemm.a.data, members * m * k);
  const T* const b = stage_flat(room, gemm.b.data, members * n * k);

  // A thread's lines lie q apart, so that neighbours read other banks. Beyond the last it repeats that one.
  const int q = tiles.side.value;
  const int team = tiles.threads.divide(static_cast<int>(threadIdx.x));
  const int own = static_cast<int>(threadIdx.x) - team * tiles.threads.value;
  const int down = tiles.side.divide(own);
  const int across = own - down * q;
  const int member = min(team, members - 1);
  int rows[4];
  int cols[4];
  unsigned x[4];
  unsigned y[4];
#pragma unroll
  for (int e = 0; e < 4; ++e) {
    rows[e] = min(down + e * q, m - 1);
    cols[e] = min(across + e * q, n - 1);
    x[e] = shared_address(a + member * m * k + rows[e] * static_cast<int>(gemm.a.line_stride()));
    y[e] = shared_address(b + member * n * k + cols[e] * static_cast<int>(gemm.b.line_stride()));
  }
#if __CUDA_ARCH__ >= 800
  commit_copies();
  await_copies<0>();
#endif
  __syncthreads();

  const auto entry = [](const Factor<T>& factor, unsigned line, int p) {
    return convert<S>(*static_cast<const T*>(
        __cvta_shared_to_generic(line + p * static_cast<unsigned>(factor.k_stride() * sizeof(T)))));
  };
  S sums[4][4] = {};
#pragma unroll 4
  for (int p = 0; p < k; ++p) {
#pragma unroll
    for (int e = 0; e < 16; ++e)
      sums[e / 4][e % 4] =
          multiply_add(entry(gemm.a, x[e / 4], p), entry(gemm.b, y[e % 4], p), sums[e / 4][e % 4]);
  }

  // C takes the factors' place, and leaves in whole lines of the cache. Repeated sums land on their equals.
  S* const c = reinterpret_cast<S*>(operands);
  __syncthreads();
#pragma unroll
  for (int e = 0; e < 16; ++e) c[(member * m + rows[e / 4]) * n + cols[e % 4]] = sums[e / 4][e % 4];
  __syncthreads();
#pragma unroll 4
  for (auto e = static_cast<int>(threadIdx.x); e < members * m * n; e += static_cast<int>(blockDim.x))
    gemm.store(0, e, c[e]);
}

template <class T>
bool has_no_gaps(MatrixView<T> first, Index stride) {
  return first.ld == first.cols && stride == first.rows * first.cols;
}

}  // namespace

template <class T>
CostedPlan plan_in_teams(const Batch<Gemm<T>>& batch, const RatedCard& card) {
  const Gemm<T>& gemm = batch.first;
  const Index longer = std::max(gemm.m(), gemm.n());
  const Index q = ceil_div(longer, 4 * ceil_div(longer, 4 * widest_team<T>));
  const Index teams = std::max<Index>((sizeof(Sum<T>) == 4 ? 128 : 64) / (q * q), 1);
  const TeamTiles tiles{
      FastDivisor(q), FastDivisor(q * q), static_cast<int>(teams),
      TileOrder(ceil_div(gemm.m(), 4 * q), ceil_div(gemm.n(), 4 * q), static_cast<int>(batch.count))};
  const Index blocks = ceil_div(tiles.order.count, teams);
  constexpr std::size_t most_flat_bytes = 40 << 10;
  const std::size_t flat_bytes =
      std::max(teams * (gemm.m() + gemm.n()) * gemm.k() * sizeof(T) + 4 * sizeof(Vector<T>),
               teams * gemm.m() * gemm.n() * sizeof(Sum<T>));
  const bool aligned = holds_quads(gemm.a.stored()) && holds_quads(gemm.b.stored()) && holds_quads(gemm.c);
  const bool flat = !aligned && longer <= 4 * q && flat_bytes <= most_flat_bytes &&
                    has_no_gaps(gemm.a.stored(), batch.strides[0]) &&
                    has_no_gaps(gemm.b.stored(), batch.strides[1]) && has_no_gaps(gemm.c, batch.strides[2]);
  const auto run = [=](Workspace /*workspace*/, StreamHandle stream) {
    launch(flat ? gemm_flat_kernel<T> : gemm_teams_kernel<T>,
           {blocks, static_cast<unsigned>(teams * q * q), stream,
            flat ? flat_bytes : 8 * sizeof(Quad<Sum<T>>) * tiles.plane()},
           batch, tiles);
  };

  const double share_of_peak = flat && sizeof(Sum<T>) == 4 ? 0.36 : aligned || flat ? 0.45 : 0.28;
  constexpr double step_latency = 1500;
  const double rate = (std::is_same_v<Real<T>, double> ? std::min(card.f64, card.f32 / 2) : card.f32) /
                      (is_complex<T> ? 4 : 1);
  const auto products =
      static_cast<double>(ceil_div(blocks, card.multiprocessors) * round_up(teams * q * q, 32) * 16) *
      static_cast<double>(round_up(gemm.k(), 4));
  return {{.run = run,
           .route = {"teams of " + tiling_name(static_cast<int>(q), static_cast<int>(q)) +
                         (flat ? " threads, flat" : " threads"),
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
