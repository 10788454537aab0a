// One block's part in the steps of the reduction. Block b owns rows b, b + blocks, and so on, and a thread
// owns every 512th column of them. With x the tail of column j, step j
//   1. adds up z = x^H·M over all blocks, and hands everybody z and row j;
//   2. makes from them the left reflector, the row y that it subtracts, and the new row j, called r;
//   3. takes the inner products of its rows with r, which give the right reflector and what it subtracts;
//   4. subtracts both, and sums the next z from the new rows as they pass.
#pragma once

#include "kernels/common/shuffle.cuh"
#include "kernels/svd/bidiagonal/mail.cuh"
#include "kernels/svd/reflector.cuh"

namespace podium {

inline constexpr int reduction_threads = 512;
inline constexpr int reduction_warps = reduction_threads / 32;
inline constexpr int largest_batch = 32;

/// The steps of one launch, on what is left of the matrix.
template <class T>
struct Stretch {
  MatrixView<T> matrix;
  Reflector<T>* left;
  Reflector<T>* right;
  MatrixView<T> mail;     ///< Two rows for row j in turn, one for z, and one for each block's share of z.
  MatrixView<T> vectors;  ///< Three rows for each block, if shared memory cannot hold y, r and z.
  int steps;
  int cached_rows;  ///< So many of a block's last rows stay in shared memory.
  int batch;        ///< Rows that go through 3 and 4 together.
  int chunk;        ///< Columns of z that one block adds up at a time: a power of two, at most 32.
};

/// Row i loses by_y·y + by_r·r, and its next entry of x is `head`.
template <class T>
struct RowChange {
  T by_y;
  T by_r;
  T head;
};

template <class T>
struct alignas(16) StepMemory {
  T shares[reduction_warps][32];
  T products[reduction_warps][largest_batch + 2];  ///< With r: of the batch's rows, of y, and of r.
  RowChange<T> changes[largest_batch];
};

/// Sums n values over the warp. Lane l gets the sum of number l·n/32.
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

/// With `all_cached`, the compiler knows that rows and vectors lie in shared memory.
template <class T, bool all_cached>
class Stepper {
  static constexpr int threads = reduction_threads;
  static constexpr int group = sizeof(T) > 8 ? 4 : 8;  // Rows in registers at a time.

 public:
  __device__ __forceinline__ Stepper(const Stretch<T>& stretch, unsigned char* shared)
      : stretch_(stretch),
        memory_(*reinterpret_cast<StepMemory<T>*>(shared)),
        cols_(static_cast<int>(stretch.matrix.cols)),
        rows_(ceil_div(static_cast<int>(stretch.matrix.rows) - block(), blocks())),
        first_cached_(all_cached ? 0 : max(0, rows_ - stretch.cached_rows)) {
    T* const space = reinterpret_cast<T*>(shared + sizeof(StepMemory<T>));
    const bool vectors_cached = all_cached || stretch.vectors.data == nullptr;
    y_ = vectors_cached ? space : &stretch.vectors(3 * block(), 0);
    r_ = y_ + cols_;
    z_ = r_ + cols_;
    cache_ = vectors_cached ? space + 3 * cols_ : space;
  }

  /// Loads the cached rows, and sums the first z.
  __device__ __forceinline__ void begin() {
    for (int c = thread(); c < cols_; c += threads) {
      y_[c] = r_[c] = z_[c] = T{};
      for (int l = first_cached_; l < rows_; ++l) row(l)[c] = home(l)[c];
    }
    for (int first = 0; first < rows_; first += largest_batch) {
      const int count = min(largest_batch, rows_ - first);
      __syncthreads();
      if (thread() < count) memory_.changes[thread()] = {T{}, T{}, row(first + thread())[0]};
      __syncthreads();
      change_rows(0, first, count);
    }
  }

  __device__ __forceinline__ void step(int j) {
    const bool owns_row = owner_ == block();
    for (int c = first_column(j); c < cols_; c += threads) {
      send(&stretch_.mail(3 + block(), c), z_[c], j);
      if (owns_row) send(&stretch_.mail(j & 1, c), row(first_live_)[c], j / 2);
      z_[c] = T{};
    }
    add_up_shares(j);
    collect(r_, &stretch_.mail(j & 1, 0), j, j / 2);
    collect(y_, &stretch_.mail(2, 0), j, j);
    __syncthreads();

    const Reflector<T> left = reflector_of(r_[j], real_part(y_[j]));
    reflect_row(j, left, owns_row);
    if (owns_row && thread() == 0) stretch_.left[j] = left;
    if (j + 1 == cols_) {
      if (owns_row && thread() == 0) stretch_.right[j] = {};
      return;
    }
    first_live_ += owns_row ? 1 : 0;
    owner_ = owner_ + 1 == blocks() ? 0 : owner_ + 1;

    // Steps take the batches in opposite orders, to find their first rows in L2.
    int left_over = rows_ - first_live_;
    do {
      const int count = min(left_over, stretch_.batch);
      const int first = (j & 1) != 0 ? first_live_ + left_over - count : rows_ - left_over;
      multiply_rows(j + 2, first, count);
      __syncthreads();
      if (warp_index() == 0) find_changes(j, left, first, count, owns_row);
      __syncthreads();
      change_rows(j + 1, first, count);
      left_over -= count;
    } while (left_over > 0);
  }

  __device__ __forceinline__ void end() const {
    for (int c = thread(); c < cols_; c += threads) {
      for (int l = first_cached_; l < rows_; ++l) home(l)[c] = row(l)[c];
    }
  }

 private:
  static __device__ __forceinline__ int thread() { return static_cast<int>(threadIdx.x); }
  static __device__ __forceinline__ int block() { return static_cast<int>(blockIdx.x); }
  static __device__ __forceinline__ int blocks() { return static_cast<int>(gridDim.x); }
  /// This thread's first column from `least` on.
  static __device__ __forceinline__ int first_column(int least) {
    return least + ((thread() - least) & (threads - 1));
  }

  [[nodiscard]] __device__ __forceinline__ T* home(int l) const {
    return &stretch_.matrix(block() + l * blocks(), 0);
  }
  [[nodiscard]] __device__ __forceinline__ T* row(int l) const {
    return all_cached || l >= first_cached_ ? cache_ + (l - first_cached_) * cols_ : home(l);
  }

  /// Each chunk of columns has a block that adds up everybody's shares, in a fixed order.
  __device__ __forceinline__ void add_up_shares(int j) {
    constexpr int at_once = 5;
    const int chunk = stretch_.chunk;
    const int shift = __ffs(chunk) - 1;
    const int senders = threads >> shift;
    for (int left = block() * chunk; left < cols_; left += blocks() * chunk) {
      if (left + chunk <= j) continue;
      const int c = left + (thread() & (chunk - 1));
      const bool live = c >= j && c < cols_;
      T sum{};
      for (int sender = thread() >> shift; live && sender < blocks(); sender += at_once * senders) {
        T shares[at_once];
        const int wanted = ((blocks() - sender) * chunk + threads - 1) / threads;
        receive(shares, &stretch_.mail(3 + sender, c), senders * stretch_.mail.ld, wanted, j);
#pragma unroll
        for (const T& share : shares) sum = sum + share;
      }
      for (int distance = chunk; distance < 32; distance *= 2)
        sum = sum + from_lane(sum, lane_index() ^ distance);
      memory_.shares[warp_index()][lane_index()] = sum;
      __syncthreads();
      if (live && thread() < chunk) send(&stretch_.mail(2, c), sum_over_warps(memory_.shares, thread()), j);
      // Nor does anybody poll for z before this block has sent its part.
      __syncthreads();
    }
  }

  template <int width>
  static __device__ __forceinline__ T sum_over_warps(const T (&parts)[reduction_warps][width], int i) {
    T sums[4] = {};
#pragma unroll
    for (int warp = 0; warp < reduction_warps; ++warp) sums[warp % 4] = sums[warp % 4] + parts[warp][i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  __device__ __forceinline__ void collect(T* vector, const T* slots, int least, int turn) const {
    constexpr int at_once = 4;
    for (int c = first_column(least); c < cols_; c += at_once * threads) {
      T values[at_once];
      const int wanted = ceil_div(cols_ - c, threads);
      receive(values, slots + c, threads, wanted, turn);
#pragma unroll
      for (int i = 0; i < at_once; ++i) {
        if (i < wanted) vector[c + i * threads] = values[i];
      }
    }
  }

  /// Turns z and row j into y and r.
  __device__ __forceinline__ void reflect_row(int j, const Reflector<T>& left, bool owns_row) {
    T sums[2] = {};
    for (int c = first_column(j + 1); c < cols_; c += threads) {
      const T y = conjugate(left.tau) * multiply_add(conjugate(left.scale), y_[c], r_[c]);
      const T r = r_[c] - y;
      y_[c] = y;
      r_[c] = r;
      if (owns_row) row(first_live_)[c] = r;
      if (c == j + 1) continue;
      sums[0] = multiply_add(y, conjugate(r), sums[0]);
      sums[1] = sums[1] + convert<T>(squared(r));
    }
    const T sum = warp_sums(sums);
    if (lane_index() % 16 == 0) memory_.products[warp_index()][largest_batch + lane_index() / 16] = sum;
  }

  __device__ __forceinline__ void multiply_rows(int least, int first, int count) {
    for (int top = 0; top < count; top += group) {
      T sums[group] = {};
#pragma unroll(all_cached ? 1 : 2)
      for (int c = first_column(least); c < cols_; c += threads) {
        const T r = conjugate(r_[c]);
#pragma unroll
        for (int i = 0; i < group; ++i)
          sums[i] = multiply_add(top + i < count ? row(first + top + i)[c] : T{}, r, sums[i]);
      }
      const T sum = warp_sums(sums);
      if (lane_index() % (32 / group) == 0)
        memory_.products[warp_index()][top + lane_index() / (32 / group)] = sum;
    }
  }

  /// One warp does this, a lane for each row.
  __device__ __forceinline__ void find_changes(int j, const Reflector<T>& left, int first, int count,
                                               bool records) {
    const int i = lane_index();
    const T of_y = sum_over_warps(memory_.products, largest_batch);
    const T of_r = sum_over_warps(memory_.products, largest_batch + 1);
    const T of_row = sum_over_warps(memory_.products, i);
    const T x = i < count ? row(first + i)[j] : T{};
    const T next = i < count ? row(first + i)[j + 1] : T{};
    const Reflector<T> right = reflector_of(r_[j + 1], real_part(of_r));
    const T by_y = left.scale * x;
    const T head = next - by_y * y_[j + 1];
    const T amount = conjugate(right.tau) * multiply_add(conjugate(right.scale), of_row - by_y * of_y, head);
    memory_.changes[i] = i < count ? RowChange<T>{by_y, amount * right.scale, head - amount} : RowChange<T>{};
    if (records && i == 0) stretch_.right[j] = right;
  }

  /// Column `next` becomes the heads, and z gains the rows below row `next`.
  __device__ __forceinline__ void change_rows(int next, int first, int count) {
    for (int top = 0; top < count && first_column(next) < cols_; top += group) {
      RowChange<T> changes[group];
#pragma unroll
      for (int i = 0; i < group; ++i) changes[i] = memory_.changes[top + i];
      const bool skips_first = owner_ == block() && first + top == first_live_;
      for (int c = first_column(next); c < cols_; c += threads) {
        T entries[group];
#pragma unroll
        for (int i = 0; i < group; ++i) entries[i] = top + i < count ? row(first + top + i)[c] : T{};
        const T y = -y_[c];
        const T r = -r_[c];
        T z{};
#pragma unroll
        for (int i = 0; i < group; ++i) {
          if (top + i >= count) continue;
          const T entry =
              c == next ? changes[i].head
                        : multiply_add(changes[i].by_r, r, multiply_add(changes[i].by_y, y, entries[i]));
          row(first + top + i)[c] = entry;
          if (i > 0 || !skips_first) z = multiply_add(conjugate(changes[i].head), entry, z);
        }
        z_[c] = z_[c] + z;
      }
    }
  }

  const Stretch<T>& stretch_;
  StepMemory<T>& memory_;
  int cols_;
  int rows_;
  int first_cached_;
  int first_live_ = 0;  ///< This block's first row that is not finished.
  int owner_ = 0;       ///< The block that has the next row to finish.
  T* y_;
  T* r_;
  T* z_;
  T* cache_;
};

}  // namespace podium
