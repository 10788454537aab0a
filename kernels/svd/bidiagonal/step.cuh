// One block's part in the steps of the reduction. With x the tail of column j, step j
//   1. adds up z = x^H·M over all blocks, and hands everybody z and row j;
//   2. makes from them the left reflector, the row y that it subtracts, and the new row j, called r;
//   3. takes the inner products of its rows with r, which give the right reflector and what it subtracts;
//   4. subtracts both, and sums the next z from the new rows as they pass.
#pragma once

#include <bit>
#include <utility>

#include "kernels/svd/bidiagonal/exchange.cuh"
#include "kernels/svd/bidiagonal/own_rows.cuh"
#include "kernels/svd/reflector.cuh"

namespace podium {

inline constexpr int largest_batch = 32;

/// The steps of one launch, on what is left of the matrix.
template <class T>
struct Stretch {
  MatrixView<T> matrix;
  Reflector<T>* left;
  Reflector<T>* right;
  Exchange<T> exchange;
  MatrixView<T> vectors;  ///< Three rows for each block, if shared memory cannot hold y, r and z.
  int steps;
  int cached_rows;
  int batch;  ///< Rows that go through 3 and 4 together.
};

/// A row loses by_y·y + by_r·r, and then adds weight times itself to z.
template <class T>
struct RowChange {
  T by_y;
  T by_r;
  T weight;
};

template <class T>
struct alignas(16) StepMemory {
  T shares[reduction_warps][32];
  T products[reduction_warps][largest_batch + 2];  ///< With r: of the batch's rows, of y, and of r.
  RowChange<T> changes[largest_batch];
  T next_y;  ///< Entry j + 1 of y, which holds 0 there.
  T next_r;
};

/// Sums n values over the warp, n a power of two. Lane l gets the sum of number l·n/32.
template <class T, int n>
__device__ __forceinline__ T warp_sums(T (&values)[n]) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) {
    const int half = n * distance / 32;
    const bool upper = (lane_index() & distance) != 0;
#pragma unroll
    for (int i = 0; i < n / 2; ++i) {
      if (i >= half) continue;
      const T kept = upper ? values[i + half] : values[i];
      values[i] = kept + from_lane(upper ? values[i] : values[i + half], lane_index() ^ distance);
    }
    if (half == 0) values[0] = values[0] + from_lane(values[0], lane_index() ^ distance);
  }
  return values[0];
}

template <class T, bool vectors_cached>
class Stepper {
 public:
  __device__ __forceinline__ Stepper(const Stretch<T>& stretch, unsigned char* shared)
      : stretch_(stretch),
        memory_(*reinterpret_cast<StepMemory<T>*>(shared)),
        cols_(static_cast<int>(stretch.matrix.cols)),
        y_(vectors_cached ? reinterpret_cast<T*>(&memory_ + 1) : &stretch.vectors(3 * blockIdx.x, 0)),
        r_(y_ + round_up(cols_, 32)),
        z_(r_ + round_up(cols_, 32)),
        rows_(stretch.matrix, z_ + round_up(cols_, 32), stretch.cached_rows) {}

  /// Loads the cached rows, and sums the first z.
  __device__ __forceinline__ void begin() {
    for (int c = first_column(0); c < cols_; c += reduction_threads) y_[c] = r_[c] = z_[c] = T{};
    rows_.exchange_with_cache(true);
    for (int first = 0; first < rows_.count(); first += largest_batch) {
      const int count = min(largest_batch, rows_.count() - first);
      __syncthreads();
      if (warp_index() == 0 && lane_index() < count) {
        const int row = first + lane_index();
        memory_.changes[lane_index()] = {T{}, T{}, is_next(row) ? T{} : conjugate(rows_(row, 0))};
      }
      __syncthreads();
      change_rows(0, first, count);
    }
  }

  __device__ __forceinline__ void step(int j) {
    const bool owns_row = owner_ == blockIdx.x;
    stretch_.exchange.trade(j, cols_, z_, y_, r_, memory_.shares);
    __syncthreads();

    const Reflector<T> left = reflector_of(r_[j], real_part(y_[j]));
    reflect_row(j, left, owns_row);
    if (owns_row && threadIdx.x == 0) stretch_.left[j] = left;
    if (j + 1 == cols_) {
      if (owns_row && threadIdx.x == 0) stretch_.right[j] = {};
      return;
    }
    first_live_ += owns_row ? 1 : 0;
    owner_ = owner_ + 1 == gridDim.x ? 0 : owner_ + 1;

    // Steps take the batches in opposite orders, to find their first rows in L2.
    int left_over = rows_.count() - first_live_;
    do {
      const int count = min(left_over, stretch_.batch);
      const int first = (j & 1) != 0 ? first_live_ + left_over - count : rows_.count() - left_over;
      const bool has_row = static_cast<int>(threadIdx.x) < count;
      const T x = has_row ? rows_(first + lane_index(), j) : T{};
      const T next = has_row ? rows_(first + lane_index(), j + 1) : T{};
      multiply_rows(j + 1, first, count);
      __syncthreads();
      if (warp_index() == 0) {
        const Reflector<T> right =
            reflector_of(memory_.next_r, real_part(sum_over_warps(memory_.products, largest_batch + 1)));
        const T of_y = sum_over_warps(memory_.products, largest_batch);
        const T of_row = sum_over_warps(memory_.products, lane_index());
        const T by_y = left.scale * x;
        const T head = next - by_y * memory_.next_y;
        const T amount =
            conjugate(right.tau) * multiply_add(conjugate(right.scale), of_row - by_y * of_y, head);
        const int row = first + lane_index();
        memory_.changes[lane_index()] = {by_y, amount * right.scale,
                                         is_next(row) ? T{} : conjugate(head - amount)};
        if (has_row) rows_(row, j + 1) = head - amount;
        if (owns_row && threadIdx.x == 0) stretch_.right[j] = right;
      }
      __syncthreads();
      change_rows(j + 1, first, count);
      left_over -= count;
    } while (left_over > 0);
  }

  __device__ __forceinline__ void end() const { rows_.exchange_with_cache(false); }

 private:
  /// Whether this row of the block is the next to be finished.
  [[nodiscard]] __device__ __forceinline__ bool is_next(int row) const {
    return owner_ == blockIdx.x && row == first_live_;
  }

  /// Turns z and row j into y and r.
  __device__ __forceinline__ void reflect_row(int j, const Reflector<T>& left, bool owns_row) {
    T sums[2] = {};
    for (int c = first_column(j + 1); c < cols_; c += reduction_threads) {
      T y = conjugate(left.tau) * multiply_add(conjugate(left.scale), y_[c], r_[c]);
      T r = r_[c] - y;
      if (owns_row) rows_(first_live_, c) = r;
      if (c == j + 1) {
        memory_.next_y = std::exchange(y, T{});
        memory_.next_r = std::exchange(r, T{});
      }
      y_[c] = y;
      r_[c] = r;
      sums[0] = multiply_add(y, conjugate(r), sums[0]);
      sums[1] = sums[1] + convert<T>(squared(r));
    }
    const T sum = warp_sums(sums);
    if (lane_index() % 16 == 0) memory_.products[warp_index()][largest_batch + lane_index() / 16] = sum;
  }

  template <class Group>
  __device__ __forceinline__ void multiply_group(int least, const Group& group, int top) {
    constexpr int slots = std::bit_ceil<unsigned>(Group::size);
    T sums[slots] = {};
#pragma unroll Group::columns_at_once
    for (int c = first_column(least); c < cols_; c += reduction_threads) {
      const T r = conjugate(r_[c]);
#pragma unroll
      for (int i = 0; i < Group::size; ++i) sums[i] = multiply_add(group(i, c), r, sums[i]);
    }
    const T sum = warp_sums(sums);
    const int i = lane_index() / (32 / slots);
    if (lane_index() % (32 / slots) == 0 && i < Group::size) memory_.products[warp_index()][top + i] = sum;
  }

  __device__ __forceinline__ void multiply_rows(int least, int first, int count) {
    rows_.for_groups(first, count, [&](const auto& group, int top) { multiply_group(least, group, top); });
  }

  /// Row `next` is sent on as soon as it is made.
  __device__ __forceinline__ void change_rows(int next, int first, int count) {
    if (first_column(next) >= cols_) return;
    rows_.for_groups(first, count, [&]<class Group>(const Group& group, int top) {
      RowChange<T> changes[Group::size];
#pragma unroll
      for (int i = 0; i < Group::size; ++i) changes[i] = memory_.changes[top + i];
      const bool sends = is_next(first + top);
#pragma unroll 1
      for (int c = first_column(next); c < cols_; c += reduction_threads) {
        T entries[Group::size];
#pragma unroll
        for (int i = 0; i < Group::size; ++i) entries[i] = group(i, c);
        const T y = -y_[c];
        const T r = -r_[c];
        T z{};
#pragma unroll
        for (int i = 0; i < Group::size; ++i) {
          entries[i] = multiply_add(changes[i].by_r, r, multiply_add(changes[i].by_y, y, entries[i]));
          group(i, c) = entries[i];
          z = multiply_add(changes[i].weight, entries[i], z);
        }
        z_[c] = z_[c] + z;
        if (sends) stretch_.exchange.send_row(next, c, entries[0]);
      }
    });
  }

  const Stretch<T>& stretch_;
  StepMemory<T>& memory_;
  int cols_;
  T* y_;
  T* r_;
  T* z_;
  OwnRows<T> rows_;
  int first_live_ = 0;  ///< This block's first row that is not finished.
  unsigned owner_ = 0;  ///< The block that has the next row to finish.
};

}  // namespace podium
