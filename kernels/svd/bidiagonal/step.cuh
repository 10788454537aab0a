// One block's part in the steps of the reduction. With x the tail of column j, step j
//   1. adds up z = x^H·M over all blocks, and hands everybody z and row j;
//   2. makes from them the left reflector, the row y that it subtracts, and the new row j, called r;
//   3. takes the inner products of its rows with r, which give the right reflector and what it subtracts;
//   4. subtracts both, and sums the next z from the new rows as they pass.
#pragma once

#include <bit>
#include <utility>

#include "kernels/common/shared_address.cuh"
#include "kernels/svd/bidiagonal/exchange.cuh"
#include "kernels/svd/bidiagonal/own_rows.cuh"
#include "kernels/svd/reflector.cuh"

namespace podium {

inline constexpr int largest_batch = 32;
/// Of a row, that a thread can hold in registers.
inline constexpr int held_columns = 8;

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
  int batch;       ///< Rows that go through 3 and 4 together.
  bool beyond_l2;  ///< The rows that are not cached.
};

enum class Width : std::uint8_t {
  narrow,  ///< Too few columns for all threads, and many rows. Each warp takes rows of its own, and has its
           ///< own z.
  usual,
  wide,  ///< Shared memory cannot hold y, r and z.
};

/// The rows of shared memory that vectors take.
PODIUM_HD constexpr int vector_rows(Width width) {
  return width == Width::narrow ? 3 + reduction_warps : width == Width::usual ? 3 : 0;
}

/// A row loses by_y·y + by_r·r, and then adds weight times itself to z.
template <class T>
struct RowChange {
  T by_y;
  T by_r;
  T weight;
};

/// What all rows' changes share.
template <class T>
struct Reflections {
  T left_scale;
  Reflector<T> right;
  T of_y;  ///< y's inner product with r.
};

template <class T>
struct alignas(16) StepMemory {
  T shares[reduction_warps][32];
  T products[reduction_warps][largest_batch + 2];  ///< With r: of the batch's rows, of y, and of r.
  RowChange<T> changes[largest_batch];
  T next_y;  ///< Entry j + 1 of y, which holds 0 there.
  T next_r;
  Reflections<T> both;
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

template <class T, Width width>
class Stepper {
 public:
  __device__ __forceinline__ Stepper(const Stretch<T>& stretch, unsigned char* shared)
      : stretch_(stretch),
        memory_(*reinterpret_cast<StepMemory<T>*>(shared)),
        cols_(static_cast<int>(stretch.matrix.cols)),
        y_(width != Width::wide ? reinterpret_cast<T*>(&memory_ + 1) : &stretch.vectors(3 * blockIdx.x, 0)),
        r_(y_ + round_up(cols_, 32)),
        z_(r_ + round_up(cols_, 32)),
        rows_(stretch.matrix, y_ + vector_rows(width) * round_up(cols_, 32), stretch.cached_rows) {}

  /// Loads the cached rows, and sums the first z.
  __device__ __forceinline__ void begin() {
    for (int c = first_column(0); c < cols_; c += reduction_threads) y_[c] = r_[c] = z_[c] = T{};
    rows_.exchange_with_cache(true);
    const auto first_change = [&](int row) {
      return RowChange<T>{T{}, T{}, is_next(row) ? T{} : conjugate(rows_(row, 0))};
    };
    if constexpr (width == Width::narrow) {
      sweep_by_warps(0, [&](int row, T /*of_row*/) { return first_change(row); });
    } else {
      for (int first = 0; first < rows_.count(); first += largest_batch) {
        const int count = min(largest_batch, rows_.count() - first);
        __syncthreads();
        if (warp_index() == 0 && lane_index() < count)
          memory_.changes[lane_index()] = first_change(first + lane_index());
        __syncthreads();
        change_rows(0, first, count);
      }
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

    if constexpr (width == Width::narrow) {
      __syncthreads();
      const Reflections<T> both = reflections(left);
      if (owns_row && threadIdx.x == 0) stretch_.right[j] = both.right;
      sweep_by_warps(j + 1, [&](int row, T of_row) {
        return change_of(both, row, rows_(row, j), rows_(row, j + 1), of_row, rows_(row, j + 1));
      });
    } else {
      const bool streams = width == Width::usual && sizeof(T) <= 8 && stretch_.beyond_l2 &&
                           first_live_ < rows_.first_cached() &&
                           cols_ - j - 1 <= held_columns * reduction_threads;
      if (streams) sweep_in_registers(j, left);
      sweep_by_batches(j, streams ? rows_.first_cached() : first_live_, left, owns_row);
    }
  }

  __device__ __forceinline__ void end() const { rows_.exchange_with_cache(false); }

 private:
  /// Whether this row of the block is the next to be finished.
  [[nodiscard]] __device__ __forceinline__ bool is_next(int row) const {
    return owner_ == blockIdx.x && row == first_live_;
  }

  [[nodiscard]] __device__ __forceinline__ Reflections<T> reflections(const Reflector<T>& left) const {
    return {left.scale,
            reflector_of(memory_.next_r, real_part(sum_over_warps(memory_.products, largest_batch + 1))),
            sum_over_warps(memory_.products, largest_batch)};
  }

  /// From a row's entries j and j + 1, and its inner product with r. Also gives its new entry j + 1.
  __device__ __forceinline__ RowChange<T> change_of(const Reflections<T>& both, int row, T x, T next,
                                                    T of_row, T& new_next) const {
    const T by_y = both.left_scale * x;
    const T head = next - by_y * memory_.next_y;
    const T amount = conjugate(both.right.tau) *
                     multiply_add(conjugate(both.right.scale), of_row - by_y * both.of_y, head);
    new_next = head - amount;
    return {by_y, amount * both.right.scale, is_next(row) ? T{} : conjugate(head - amount)};
  }

  /// Steps take the batches in opposite orders, to find their first rows in L2.
  __device__ __forceinline__ void sweep_by_batches(int j, int top, const Reflector<T>& left, bool owns_row) {
    int left_over = rows_.count() - top;
    do {
      const int count = min(left_over, stretch_.batch);
      const int first = (j & 1) != 0 ? top + left_over - count : rows_.count() - left_over;
      const bool has_row = static_cast<int>(threadIdx.x) < count;
      const T x = has_row ? rows_(first + lane_index(), j) : T{};
      const T next = has_row ? rows_(first + lane_index(), j + 1) : T{};
      left_over -= count;
      multiply_rows(j + 1, first, count);
      __syncthreads();
      if (warp_index() == 0) {
        const Reflections<T> both = reflections(left);
        T new_next{};
        memory_.changes[lane_index()] = change_of(both, first + lane_index(), x, next,
                                                  sum_over_warps(memory_.products, lane_index()), new_next);
        if (has_row) rows_(first + lane_index(), j + 1) = new_next;
        if (owns_row && threadIdx.x == 0) stretch_.right[j] = both.right;
      }
      __syncthreads();
      change_rows(j + 1, first, count);
    } while (left_over > 0);
  }

  /// The rows that are not cached are read once: a few at a time stay in registers between their products
  /// with r and their change, while the next few are on their way.
  __device__ __forceinline__ void sweep_in_registers(int j, const Reflector<T>& left) {
    constexpr int group = 16 / sizeof(T);
    struct Held {
      T entries[held_columns][group];
      T x;  ///< Entries j and j + 1 of the lane's row.
      T next;
    };
    const int own_column = first_column(j + 1);
    const int last_own_column =
        own_column < cols_ ? own_column + (cols_ - 1 - own_column) / reduction_threads * reduction_threads
                           : 0;
    const int own_row = lane_index() % group;
    const int last = rows_.first_cached() - 1;
    const int groups = (last - first_live_) / group + 1;
    const auto first_of = [&](int turn) {
      return first_live_ + group * ((j & 1) != 0 ? groups - 1 - turn : turn);
    };
    const auto load = [&](Held& held, int first) {
#pragma unroll
      for (int i = 0; i < group; ++i) {
        const T* const row = rows_.at_home(min(first + i, last)) + own_column;
#pragma unroll
        for (int c = 0; c < held_columns; ++c)
          held.entries[c][i] = own_column + c * reduction_threads < cols_ ? row[c * reduction_threads] : T{};
      }
      held.x = rows_.at_home(min(first + own_row, last))[j];
      held.next = rows_.at_home(min(first + own_row, last))[j + 1];
    };

    Held coming;
    load(coming, first_of(0));
#pragma unroll 1
    for (int turn = 0; turn < groups; ++turn) {
      const int first = first_of(turn);
      Held held = coming;
      if (turn + 1 < groups) load(coming, first_of(turn + 1));
      T sums[group] = {};
#pragma unroll
      for (int c = 0; c < held_columns; ++c) {
        const T r = conjugate(r_[min(own_column + c * reduction_threads, last_own_column)]);
#pragma unroll
        for (int i = 0; i < group; ++i) sums[i] = multiply_add(held.entries[c][i], r, sums[i]);
      }
      const T sum = warp_sums(sums);
      const int slot = turn % 2 * group;
      if (lane_index() % (32 / group) == 0)
        memory_.products[warp_index()][slot + lane_index() / (32 / group)] = sum;
      __syncthreads();

      // Every warp makes the changes for itself.
      if (turn == 0) {
        if (warp_index() == 0) memory_.both = reflections(left);
        __syncthreads();
      }
      T of_row{};
#pragma unroll
      for (int warp = lane_index() / group; warp < reduction_warps; warp += 32 / group)
        of_row = of_row + memory_.products[warp][slot + own_row];
#pragma unroll
      for (int distance = group; distance < 32; distance *= 2)
        of_row = of_row + from_lane(of_row, lane_index() ^ distance);
      T new_next;
      const RowChange<T> own = change_of(memory_.both, first + own_row, held.x, held.next, of_row, new_next);
      RowChange<T> changes[group];
#pragma unroll
      for (int i = 0; i < group; ++i) {
        changes[i] = {from_lane(own.by_y, i), from_lane(own.by_r, i),
                      first + i <= last ? from_lane(own.weight, i) : T{}};
        const T replaced = from_lane(new_next, i);
        if (own_column == j + 1) held.entries[0][i] = replaced;
      }
#pragma unroll
      for (int c = 0; c < held_columns; ++c) {
        const int column = own_column + c * reduction_threads;
        if (column >= cols_) break;
        change_column(changes, held.entries[c], column, z_[column]);
#pragma unroll
        for (int i = 0; i < group; ++i) {
          if (first + i <= last) rows_.at_home(first + i)[column] = held.entries[c][i];
        }
      }
      // In the loop above, the addresses for this would take more registers than there are.
      if (is_next(first)) send_again(j + 1, rows_.at_home(first));
    }
    __syncthreads();
  }

  /// Sends this thread's columns of a row that it has just written.
  __device__ __forceinline__ void send_again(int next, const T* row) const {
    T entries[held_columns];
    const int first = anchored(first_column(next));
#pragma unroll
    for (int c = 0; c < held_columns; ++c) entries[c] = row[min(first + c * reduction_threads, cols_ - 1)];
#pragma unroll
    for (int c = 0; c < held_columns; ++c) {
      if (first + c * reduction_threads < cols_)
        stretch_.exchange.send_row(next, first + c * reduction_threads, entries[c]);
    }
  }

  /// One lane for each row calls `make_change(row, its inner product with r)`.
  template <class MakeChange>
  __device__ __forceinline__ void sweep_by_warps(int next, const MakeChange& make_change) {
    constexpr int group = sizeof(T) == 4 ? 8 : 4;
    constexpr int apart = 32 / group;
    const int ld = round_up(cols_, 32);
    const int own_column = next + ((lane_index() - next) & 31);
    T* const own_z = z_ + (1 + warp_index()) * ld;
    for (int c = own_column; c < cols_; c += 32) own_z[c] = T{};
#pragma unroll 1
    for (int first = first_live_ + warp_index() * group; first < rows_.count();
         first += reduction_warps * group) {
      const int count = min(group, rows_.count() - first);
      AnyRow<T> rows[group];
      T sums[group] = {};
#pragma unroll
      for (int i = 0; i < group; ++i) rows[i] = rows_.any(first + min(i, count - 1));
#pragma unroll 1
      for (int c = own_column; c < cols_; c += 32) {
        const T r = conjugate(r_[c]);
#pragma unroll
        for (int i = 0; i < group; ++i) sums[i] = multiply_add(rows[i][c], r, sums[i]);
      }
      const T of_row = warp_sums(sums);
      __syncwarp();
      const bool has_row = lane_index() % apart == 0 && lane_index() / apart < count;
      const RowChange<T> own = has_row ? make_change(first + lane_index() / apart, of_row) : RowChange<T>{};
      __syncwarp();

      RowChange<T> changes[group];
#pragma unroll
      for (int i = 0; i < group; ++i)
        changes[i] = {from_lane(own.by_y, i * apart), from_lane(own.by_r, i * apart),
                      from_lane(own.weight, i * apart)};
#pragma unroll 1
      for (int c = own_column; c < cols_; c += 32)
        change_column(changes, next, c, is_next(first), own_z[c], count,
                      [&](int i) -> T& { return rows[i][c]; });
    }
    __syncthreads();
    for (int c = first_column(next); c < cols_; c += reduction_threads) {
#pragma unroll
      for (int warp = 0; warp < reduction_warps; ++warp) z_[c] = z_[c] + z_[(1 + warp) * ld + c];
    }
  }

  /// Changes column c of the first `count` rows of a group. Row `next` is sent on as soon as it is made.
  template <int size, class Entry>
  __device__ __forceinline__ void change_column(const RowChange<T> (&changes)[size], int next, int c,
                                                bool sends, T& sum, int count, const Entry& entry) const {
    T entries[size];
#pragma unroll
    for (int i = 0; i < size; ++i) entries[i] = entry(i);
    change_column(changes, entries, c, sum);
    if (sends) stretch_.exchange.send_row(next, c, entries[0]);
#pragma unroll
    for (int i = 0; i < size; ++i) {
      if (i < count) entry(i) = entries[i];
    }
  }

  template <int size>
  __device__ __forceinline__ void change_column(const RowChange<T> (&changes)[size], T (&entries)[size],
                                                int c, T& sum) const {
    const T y = -y_[c];
    const T r = -r_[c];
    T z{};
#pragma unroll
    for (int i = 0; i < size; ++i) {
      entries[i] = multiply_add(changes[i].by_r, r, multiply_add(changes[i].by_y, y, entries[i]));
      z = multiply_add(changes[i].weight, entries[i], z);
    }
    sum = sum + z;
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

  __device__ __forceinline__ void change_rows(int next, int first, int count) {
    if (first_column(next) >= cols_) return;
    rows_.for_groups(first, count, [&]<class Group>(const Group& group, int top) {
      RowChange<T> changes[Group::size];
#pragma unroll
      for (int i = 0; i < Group::size; ++i) changes[i] = memory_.changes[top + i];
      const bool sends = is_next(first + top);
#pragma unroll 1
      for (int c = first_column(next); c < cols_; c += reduction_threads)
        change_column(changes, next, c, sends, z_[c], Group::size, [&](int i) -> T& { return group(i, c); });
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
