// The one exchange of a step of the reduction: every block sends its share of z, and gets back the sum of all
// shares and the step's row. Sums have a fixed order, so all blocks, and all runs, get the same bits.
#pragma once

#include "kernels/svd/bidiagonal/mail.cuh"
#include "kernels/svd/bidiagonal/own_rows.cuh"

namespace podium {

inline constexpr int most_blocks_for_one_trip = 16;

template <class T, int width>
__device__ __forceinline__ T sum_over_warps(const T (&parts)[reduction_warps][width], int i) {
  T sums[4] = {};
#pragma unroll
  for (int warp = 0; warp < reduction_warps; ++warp) sums[warp % 4] = sums[warp % 4] + parts[warp][i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// Rows and shares alternate between two sets of slots. Nobody can be two steps ahead of anybody else, and
/// nobody gets a sum before everybody has read the last one.
template <class T>
struct Exchange {
  static constexpr int rows_for(int blocks) { return 3 + 2 * blocks; }

  T* slots;  ///< Two rows for the step's row, one for the sum, and two for each block's share.
  int ld;
  /// Columns of z that one block adds up at a time: a power of two, at most 32. Or 0, if each adds up all.
  int chunk;

  __device__ __forceinline__ void send_row(int j, int c, T entry) const {
    send(slots + ((j & 1) * ld + c), entry, j / 2);
  }

  /// Works on this thread's columns from j on, and clears its share.
  __device__ __forceinline__ void trade(int j, int cols, T* share, T* sum, T* row,
                                        T (&scratch)[reduction_warps][32]) const {
    T* const shares = slots + (3 + (j & 1) * blocks()) * ld;
    for (int c = first_column(j); c < cols; c += reduction_threads) {
      send(shares + (block() * ld + c), share[c], j / 2);
      share[c] = T{};
    }
    // Polls for the sum would slow down those who make it, so the row, which was sent earlier, comes first.
    if (chunk > 0) add_up_chunks(j, cols, shares, scratch);
    collect(row, slots + (j & 1) * ld, j, cols, j / 2);
    if (chunk > 0) {
      collect(sum, slots + 2 * ld, j, cols, j);
    } else {
      constexpr int at_once = sizeof(T) > 8 ? most_blocks_for_one_trip / 2 : most_blocks_for_one_trip;
      for (int c = first_column(j); c < cols; c += reduction_threads)
        sum[c] = add_up<at_once>(shares + c, ld, blocks(), j / 2);
    }
  }

 private:
  static __device__ __forceinline__ int block() { return static_cast<int>(blockIdx.x); }
  static __device__ __forceinline__ int blocks() { return static_cast<int>(gridDim.x); }

  template <int at_once>
  static __device__ __forceinline__ T add_up(T* first, int stride, int count, int turn) {
    T sum{};
    for (int done = 0; done < count; done += at_once) {
      T values[at_once];
      receive(values, first + done * stride, stride, count - done, turn);
#pragma unroll
      for (const T& value : values) sum = sum + value;
    }
    return sum;
  }

  __device__ __forceinline__ void add_up_chunks(int j, int cols, T* shares,
                                                T (&scratch)[reduction_warps][32]) const {
    const int thread = static_cast<int>(threadIdx.x);
    const int shift = __ffs(chunk) - 1;
    const int sender = thread >> shift;
    const int senders = ((blocks() - sender) * chunk + reduction_threads - 1) / reduction_threads;
    for (int left = block() * chunk; left < cols; left += blocks() * chunk) {
      if (left + chunk <= j) continue;
      const int c = left + (thread & (chunk - 1));
      const bool live = c >= j && c < cols;
      T sum =
          add_up<5>(shares + (sender * ld + c), (reduction_threads >> shift) * ld, live ? senders : 0, j / 2);
      for (int distance = chunk; distance < 32; distance *= 2)
        sum = sum + from_lane(sum, lane_index() ^ distance);
      scratch[warp_index()][lane_index()] = sum;
      __syncthreads();
      if (live && thread < chunk) send(slots + (2 * ld + c), sum_over_warps(scratch, thread), j);
      if (left + blocks() * chunk < cols) __syncthreads();
    }
  }

  static __device__ __forceinline__ void collect(T* vector, T* from, int least, int cols, int turn) {
    constexpr int at_once = 4;
    for (int c = first_column(least); c < cols; c += at_once * reduction_threads) {
      T values[at_once];
      const int wanted = ceil_div(cols - c, reduction_threads);
      receive(values, from + c, reduction_threads, wanted, turn);
#pragma unroll
      for (int i = 0; i < at_once; ++i) {
        if (i < wanted) vector[c + i * reduction_threads] = values[i];
      }
    }
  }
};

}  // namespace podium
