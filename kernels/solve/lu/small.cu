// A whole small system in one block and one launch. Each warp keeps every sixteenth column of [A B] in
// registers, so a pivot search stays within one warp, and a column costs a single barrier. Rows are marked,
// not moved.
#include "harness/device/launch.cuh"
#include "kernels/common/shared_address.cuh"
#include "kernels/solve/lu/bid.cuh"
#include "kernels/solve/lu/divisor.cuh"
#include "kernels/solve/lu/pieces.hpp"

namespace podium {
namespace {

constexpr int warps = 16;

template <class T>
constexpr int largest_order = sizeof(T) == 16 ? 64 : 128;

/// What the owner of a column tells the other warps, beside the column itself.
template <class T>
struct alignas(16) Pivot {
  Divisor<T> divisor;
  int row;
  int position;
};

template <class T>
class SmallSolver {
  static constexpr int rows = largest_order<T> / 32;          // In a lane.
  static constexpr int slots = largest_order<T> / warps + 1;  // Columns in a warp: A's, and one of B.

 public:
  static constexpr int pitch = largest_order<T> + 1;

  /// `columns` holds [A B] transposed, and collects the finished columns.
  __device__ __forceinline__ SmallSolver(const Solve<T>& system, T* columns, Pivot<T>* pivots)
      : n_(static_cast<int>(system.n())),
        width_(n_ + static_cast<int>(system.b.cols)),
        lane_(anchored(lane_index())),
        warp_(from_lane(warp_index(), 0)),
        columns_(anchored_shared(columns)),
        pivots_(anchored_shared(pivots)) {
    for (int j = lane_; j < width_; j += 32) {
      T values[slots - 1];
#pragma unroll
      for (int s = 0; s < slots - 1; ++s) {
        const int i = s * warps + warp_;
        values[s] = i >= n_ ? T{} : j < n_ ? system.a(i, j) : system.b(i, j - n_);
      }
#pragma unroll
      for (int s = 0; s < slots - 1; ++s) columns_[j * pitch + s * warps + warp_] = values[s];
    }
    __syncthreads();
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      positions_[r] = r * 32 + lane_ < n_ ? r * 32 + lane_ : -1;
#pragma unroll
      for (int s = 0; s < slots; ++s)
        entries_[s][r] = s * warps + warp_ < width_ ? column(s * warps + warp_)[r * 32] : T{};
    }
  }

  /// Steps from `step` on, for as long as some warp has `live` columns left; and then with fewer.
  template <int live = slots>
  __device__ __forceinline__ void eliminate(int step = 0) {
#pragma unroll 1
    for (; step < n_ && (live == 1 || width_ - step > (live - 2) * warps); ++step) {
      if (warp_ == step % warps) publish<live>(step);
      __syncthreads();
      update<live>(step);
    }
    if constexpr (live > 1) eliminate<live - 2>(step);
  }

  /// Each right-hand side is by now the first column of one warp.
  __device__ __forceinline__ void substitute(MatrixView<T> x) {
    const int side = (warp_ - n_) & (warps - 1);
    if (side >= x.cols) return;
#pragma unroll 4
    for (int k = n_ - 1; k >= 0; --k) {
      const Pivot<T> pivot = pivots_[k];
      const T unknown = pivot.divisor.divide(from_lane(in_row(entries_[0], pivot.row), pivot.row % 32));
      if (lane_ == 0) x(k, side) = unknown;
#pragma unroll
      for (int r = 0; r < rows; ++r)
        entries_[0][r] = multiply_add(-column(k)[r * 32], unknown, entries_[0][r]);
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ T* column(int j) const { return columns_ + j * pitch + lane_; }

  /// Whether `row` is among the lanes' r-th rows. Comparing r with row / 32 would let the compiler index the
  /// arrays by it, and that would move them out of registers.
  static __device__ __forceinline__ bool holds(int r, int row) {
    return static_cast<unsigned>(row - 32 * r) < 32;
  }

  static __device__ __forceinline__ T in_row(const T (&values)[rows], int row) {
    T value = values[0];
#pragma unroll
    for (int r = 1; r < rows; ++r) {
      const T other = values[r];
      value = holds(r, row) ? other : value;
    }
    return value;
  }

  /// The owner finds the pivot, hands its first column over, and shifts the others left.
  template <int live>
  __device__ __forceinline__ void publish(int step) {
    Bid best = Bid::none();
    int best_row = 0;
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      column(step)[r * 32] = entries_[0][r];
      const Bid bid = positions_[r] >= step ? Bid::of(entries_[0][r], positions_[r]) : Bid::none();
      if (bid.beats(best)) {
        best = bid;
        best_row = r * 32 + lane_;
      }
    }
    const Pivot<T> own{Divisor<T>::of(in_row(entries_[0], best_row)), best_row, best.position};
    if (winning_lane(best) == lane_) pivots_[step] = own;
#pragma unroll
    for (int f = rows; f < live * rows; ++f) entries_[f / rows - 1][f % rows] = entries_[f / rows][f % rows];
  }

  template <int live>
  __device__ __forceinline__ void update(int step) {
    const Pivot<T> pivot = pivots_[step];
    T factors[rows];
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      positions_[r] = after_exchange(positions_[r], step, pivot.position);
      factors[r] = -pivot.divisor.divide(positions_[r] > step ? column(step)[r * 32] : T{});
    }
    // The branch is the same for the whole block, and costs less than selecting the pivot's row from every
    // column.
#pragma unroll
    for (int pivot_slot = 0; pivot_slot < rows; ++pivot_slot) {
      if (!holds(pivot_slot, pivot.row)) continue;
#pragma unroll
      for (int s = 0; s < live; ++s) {
        const T upper = from_lane(entries_[s][pivot_slot], pivot.row % 32);
#pragma unroll
        for (int r = 0; r < rows; ++r) entries_[s][r] = multiply_add(factors[r], upper, entries_[s][r]);
      }
    }
  }

  int n_;
  int width_;
  int lane_;
  int warp_;
  T* columns_;
  Pivot<T>* pivots_;
  int positions_[rows];
  T entries_[slots][rows];
};

template <class T>
__global__ void __launch_bounds__(32 * warps, 1) small_kernel(Solve<T> system) {
  __shared__ Pivot<T> pivots[largest_order<T>];
  extern __shared__ __align__(16) unsigned char shared[];
  SmallSolver<T> solver(system, reinterpret_cast<T*>(shared), pivots);
  solver.eliminate();
  solver.substitute(system.b);

  if (warp_index() != warps - 1) return;
  std::int32_t status = 0;
  for (int k = lane_index(); k - lane_index() < system.n() && status == 0; k += 32) {
    status = first_status(
        k < system.n() ? status_of(reinterpret_cast<T*>(shared)[k * SmallSolver<T>::pitch + pivots[k].row], k)
                       : 0);
  }
  if (lane_index() == 0) *system.info = status;
}

template <class T>
std::size_t column_bytes(const Solve<T>& system) {
  return (system.n() + system.b.cols) * SmallSolver<T>::pitch * sizeof(T);
}

}  // namespace

template <class T>
bool fits_one_block(const Solve<T>& system) {
  return system.n() <= largest_order<T> && system.b.cols <= warps &&
         column_bytes(system) + largest_order<T> * sizeof(Pivot<T>) <= card().shared_bytes;
}

template <class T>
void solve_in_one_block(const Solve<T>& system, StreamHandle stream) {
  launch(small_kernel<T>, {1, 32 * warps, stream, column_bytes(system)}, system);
}

#define PODIUM_INSTANTIATE(T)                    \
  template bool fits_one_block(const Solve<T>&); \
  template void solve_in_one_block(const Solve<T>&, StreamHandle);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
