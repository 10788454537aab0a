// Batches of systems up to order 32. A system gets a group of lanes, and each lane keeps one row in
// registers. Rows are marked, not moved, and the pivot's row travels by shuffles, whose rate is the limit.
#include <bit>

#include "harness/device/launch.cuh"
#include "kernels/solve/lu/bid.cuh"
#include "kernels/solve/lu/divisor.cuh"
#include "kernels/solve/lu/pieces.hpp"

namespace podium {
namespace {

constexpr int lane_threads = 64;

/// The matrix fills the last n of `lanes` columns, so a smaller one skips the longest steps.
template <class T, int lanes>
class LaneSolver {
 public:
  /// The group reads along the rows, and then takes them a lane a row.
  __device__ __forceinline__ LaneSolver(MatrixView<T> a, T (*staged)[lanes + 1])
      : skipped_(lanes - static_cast<int>(a.rows)), position_(own() < a.rows ? unplaced : -1) {
#pragma unroll
    for (int i = 0; i < lanes; ++i) row_[i] = i < a.rows && own() >= skipped_ ? a(i, own() - skipped_) : T{};
#pragma unroll
    for (int i = 0; i < lanes; ++i) staged[i][own()] = row_[i];
    __syncwarp();
#pragma unroll
    for (int j = 0; j < lanes; ++j) row_[j] = staged[own()][j];
  }

  /// Returns Solve::info.
  __device__ __forceinline__ std::int32_t factorise() {
    T own_pivot = convert<T>(1.0);
#pragma unroll
    for (int k = 0; k < lanes; ++k) {
      if (k < skipped_) continue;
      const int source = elect(row_[k]);
      if (source == lane_index()) {
        position_ = k;
        own_pivot = row_[k];
      }
      T factor{};
      const Divisor<T> divisor = Divisor<T>::of(from_lane(row_[k], source));
      if (position_ == unplaced) row_[k] = factor = divisor.divide(row_[k]);
#pragma unroll
      for (int j = k + 1; j < lanes; ++j)
        row_[j] = multiply_add(-factor, from_lane(row_[j], source), row_[j]);
    }
    divisor_ = Divisor<T>::of(own_pivot);

    // The first pivot that is zero or not finite gives the status.
    const std::int32_t status = status_of(own_pivot, position_ - skipped_);
    return from_lane(status, largest(status != 0 ? static_cast<unsigned>(lanes - position_) : 0));
  }

  __device__ __forceinline__ void solve(MatrixView<T> b, Index side, bool stores) const {
    T x = position_ >= 0 ? b(own(), side) : T{};
#pragma unroll
    for (int k = 0; k < lanes; ++k) {
      if (k < skipped_) continue;
      const T known = from_lane(x, first_with(position_ == k));
      if (position_ > k) x = multiply_add(-row_[k], known, x);
    }
#pragma unroll
    for (int k = lanes - 1; k >= 0; --k) {
      if (k < skipped_) continue;
      const T known = from_lane(divisor_.divide(x), first_with(position_ == k));
      if (position_ < k) x = multiply_add(-row_[k], known, x);
    }
    if (stores && position_ >= 0) b(position_ - skipped_, side) = divisor_.divide(x);
  }

  static __device__ __forceinline__ int own() { return lane_index() % lanes; }

 private:
  static constexpr int unplaced = lanes;

  /// The group's first lane in which the condition holds.
  static __device__ __forceinline__ int first_with(bool condition) {
    const unsigned group = all_lanes >> (32 - lanes) << (lane_index() - own());
    return __ffs(static_cast<int>(__ballot_sync(all_lanes, condition) & group)) - 1;
  }

  template <class Key>
  static __device__ __forceinline__ int largest(Key key) {
    Key best = key;
    if constexpr (lanes == 32 && sizeof(Key) == 4) {
      best = warp_max(key);
    } else {
#pragma unroll
      for (int distance = lanes / 2; distance > 0; distance /= 2)
        best = max(best, from_lane(best, lane_index() ^ distance));
    }
    return first_with(key == best);
  }

  /// Sizes compare as their bits do, with NaN above all.
  __device__ __forceinline__ int elect(T entry) const {
    using Key = std::conditional_t<sizeof(Real<T>) == 4, unsigned, unsigned long long>;
    return largest<Key>(position_ == unplaced ? same_bits<Key>(pivot_size(entry)) << 1U | 1U : 0);
  }

  int skipped_;
  int position_;  ///< The column whose pivot this lane's row gave; -1 if it has no row.
  T row_[lanes];
  Divisor<T> divisor_;
};

template <class T, int lanes>
__global__ void __launch_bounds__(lane_threads) lanes_kernel(Batch<Solve<T>> batch) {
  __shared__ T staged[lane_threads][lanes + 1];
  // Groups beyond the batch repeat its last member, and store nothing.
  const Index member = grid_thread() / lanes;
  const Solve<T> system = batch[min(member, batch.count - 1)];
  LaneSolver<T, lanes> solver(system.a, &staged[threadIdx.x / lanes * lanes]);
  const std::int32_t status = solver.factorise();
  if (member < batch.count && solver.own() == 0) *system.info = status;
#pragma unroll 1
  for (Index side = 0; side < system.b.cols; ++side) solver.solve(system.b, side, member < batch.count);
}

}  // namespace

template <class T>
void solve_in_lanes(const Batch<Solve<T>>& batch, StreamHandle stream) {
  constexpr int fewest_lanes = 4;
  with_index<4>(std::bit_width<std::size_t>((batch.first.n() - 1) / fewest_lanes), [&](auto doublings) {
    constexpr int lanes = fewest_lanes << doublings;
    launch(lanes_kernel<T, lanes>, {ceil_div(batch.count * lanes, lane_threads), lane_threads, stream},
           batch);
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T) template void solve_in_lanes(const Batch<Solve<T>>&, StreamHandle);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
