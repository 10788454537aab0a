// What a thread block does with a pair of row blocks: their Gram matrix, a sweep of rotations on that matrix
// alone, and one product that applies all those rotations to the rows.
#pragma once

#include "kernels/svd/jacobi/rotation.cuh"

namespace podium {

inline constexpr int block_rows = 16;
inline constexpr int pair_rows = 2 * block_rows;
inline constexpr int gram_elements = pair_rows * pair_rows;
inline constexpr int gram_step = 64;  ///< Columns in a tile.
inline constexpr int jacobi_threads = block_rows * block_rows;

template <class T>
union alignas(16) PairMemory {
  T tile[pair_rows][gram_step + 1];
  struct {
    T gram[2][pair_rows][pair_rows];  ///< Steps alternate between the two.
    T change[pair_rows][pair_rows];   ///< The product of the rotations, minus the identity.
  } sweep;
};

template <class T>
struct RowPair {
  T* first;
  T* second;
  Index ld;

  __device__ __forceinline__ T& operator()(int row, Index col) const {
    return (row < block_rows ? first : second)[row % block_rows * ld + col];
  }
};

/// Writes the Gram matrix of the columns from `begin` to `end`. Each quarter of the block takes every fourth
/// column, and each of its threads the upper triangle of 4x4 elements that lie 8 apart.
template <class T>
__device__ void form_gram(const RowPair<T>& rows, Index begin, Index end, PairMemory<T>& shared, T* gram) {
  constexpr int quarters = jacobi_threads / gram_step;
  constexpr int loads = pair_rows / quarters;
  const int quarter = static_cast<int>(threadIdx.x / gram_step);
  const int place = static_cast<int>(threadIdx.x % gram_step);
  const int i = place / 8;
  const int j = place % 8;

  T ahead[loads];
  const auto fetch = [&](Index left) {
#pragma unroll
    for (int r = 0; r < loads; ++r)
      ahead[r] = left + place < end ? rows(quarter * loads + r, left + place) : T{};
  };
  T sums[4][4] = {};
  fetch(begin);
  for (Index left = begin; left < end; left += gram_step) {
    __syncthreads();
#pragma unroll
    for (int r = 0; r < loads; ++r) shared.tile[quarter * loads + r][place] = ahead[r];
    __syncthreads();
    fetch(left + gram_step);
#pragma unroll 4
    for (int step = 0; step < gram_step / quarters; ++step) {
      const int c = step * quarters + quarter;
#pragma unroll
      for (int a = 0; a < 4; ++a) {
#pragma unroll
        for (int b = a; b < 4; ++b)
          sums[a][b] =
              multiply_add(shared.tile[i + 8 * a][c], conjugate(shared.tile[j + 8 * b][c]), sums[a][b]);
      }
    }
  }

  // The quarters add up in a fixed order, and the last one writes both triangles.
  for (int turn = 0; turn < quarters; ++turn) {
    __syncthreads();
    if (turn != quarter) continue;
#pragma unroll
    for (int a = 0; a < 4; ++a) {
#pragma unroll
      for (int b = a; b < 4; ++b) {
        T& total = shared.tile[4 * a + b][place];
        total = turn == 0 ? sums[a][b] : total + sums[a][b];
        if (turn + 1 < quarters) continue;
        gram[(i + 8 * a) * pair_rows + j + 8 * b] = total;
        if (b > a) gram[(j + 8 * b) * pair_rows + i + 8 * a] = conjugate(total);
      }
    }
  }
}

/// Adds up the Gram matrices of the slices, and starts the product of rotations.
template <class T>
__device__ void gather_gram(const T* parts, int slices, PairMemory<T>& shared) {
  constexpr int each = gram_elements / jacobi_threads;
  T sums[each] = {};
#pragma unroll 4
  for (int slice = 0; slice < slices; ++slice) {
#pragma unroll
    for (int e = 0; e < each; ++e)
      sums[e] = sums[e] + parts[slice * gram_elements + e * jacobi_threads + threadIdx.x];
  }
  __syncthreads();
#pragma unroll
  for (int e = 0; e < each; ++e) {
    const int row = e * (jacobi_threads / pair_rows) + warp_index();
    shared.sweep.gram[0][row][lane_index()] = sums[e];
    shared.sweep.change[row][lane_index()] = T{};
  }
  __syncthreads();
}

/// Whether any two rows of the gathered Gram matrix have a cosine above `units` times u.
template <class T>
__device__ bool any_oblique(const PairMemory<T>& shared, Real<T> units) {
  const auto& gram = shared.sweep.gram[0];
  const int q = lane_index();
  bool found = false;
  for (int p = warp_index(); p < q; p += jacobi_threads / 32)
    found |= is_oblique(real_part(gram[p][p]), real_part(gram[q][q]), gram[p][q], units);
  return __syncthreads_or(found) != 0;
}

/// Rotates every two of the first `players` rows; or, if that is 0, each row of one block with each of the
/// other. A step has 16 rotations, and a thread takes the 2x2 elements where two of them cross.
template <class T>
__device__ void sweep_gram(PairMemory<T>& shared, int players) {
  const int row_table = static_cast<int>(threadIdx.x / block_rows);
  const int col_table = static_cast<int>(threadIdx.x % block_rows);
  const int steps = players > 0 ? players - 1 : block_rows;
  for (int step = 0; step < steps; ++step) {
    const auto seat = [&](int table) -> Match {
      if (players == 0) return {table, block_rows + (table + step) % block_rows};
      return 2 * table < players ? match_at(table, step, players) : Match{2 * table, 2 * table + 1};
    };
    const auto [p, q] = seat(row_table);
    const auto [v, w] = seat(col_table);
    const auto& from = shared.sweep.gram[step & 1];
    auto& to = shared.sweep.gram[~step & 1];
    auto& change = shared.sweep.change;

    T corner[2][2] = {{from[p][v], from[p][w]}, {from[q][v], from[q][w]}};
    T changed[2][2] = {{change[p][v], change[p][w]}, {change[q][v], change[q][w]}};
    const auto of_cols = Rotation<T>::between(real_part(from[v][v]), real_part(from[w][w]), from[v][w]);
    const Rotation<T> of_rows = of_cols.of_lane(row_table);
    const T one = convert<T>(row_table == col_table ? 1.0F : 0.0F);
#pragma unroll
    for (int e = 0; e < 2; ++e) of_rows.apply(corner[0][e], corner[1][e]);
#pragma unroll
    for (int e = 0; e < 2; ++e) of_cols.conjugated().apply(corner[e][0], corner[e][1]);
    of_rows.add_change(changed[0][0] + one, changed[1][0], changed[0][0], changed[1][0]);
    of_rows.add_change(changed[0][1], changed[1][1] + one, changed[0][1], changed[1][1]);
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      to[e / 2 == 0 ? p : q][e % 2 == 0 ? v : w] = corner[e / 2][e % 2];
      change[e / 2 == 0 ? p : q][e % 2 == 0 ? v : w] = changed[e / 2][e % 2];
    }
    __syncthreads();
  }
}

/// Applies the sweep's rotations to the first `count` rows, in the columns from `begin` to `end`. A thread
/// holds one column.
template <class T>
__device__ void rotate_rows(const RowPair<T>& rows, int count, Index begin, Index end,
                            const PairMemory<T>& shared) {
  constexpr int together = 4;
  for (Index c = begin + threadIdx.x; c < end; c += jacobi_threads) {
    T column[pair_rows];
#pragma unroll
    for (int r = 0; r < pair_rows; ++r) column[r] = rows(r, c);
#pragma unroll 1
    for (int top = 0; top < count; top += together) {
      T* const target = &rows(top, c);
      T old[together];
      T sums[together] = {};
#pragma unroll
      for (int i = 0; i < together; ++i) old[i] = target[i * rows.ld];
#pragma unroll
      for (int r = 0; r < pair_rows; ++r) {
#pragma unroll
        for (int i = 0; i < together; ++i)
          sums[i] = multiply_add(shared.sweep.change[top + i][r], column[r], sums[i]);
      }
#pragma unroll
      for (int i = 0; i < together; ++i) target[i * rows.ld] = old[i] + sums[i];
    }
  }
}

}  // namespace podium
