// Batches of systems up to order 1024. A system gets a block, which works by panels: it factorises one with a
// row in each thread, keeps it in shared memory, and then updates the rest of the matrix, and B, with a
// column in each lane. Rows are never moved; a list says which stands where. Blocks that share a
// multiprocessor hide each other's elections, and then the limit is the rate at which shared memory
// broadcasts the panel.
#include "kernels/common/tiles.cuh"
#include "kernels/solve/lu/election.cuh"
#include "kernels/solve/lu/pieces.hpp"

namespace podium {
namespace {

constexpr int most_block_threads = 32 * most_panel_warps;

/// A thread holds `rows` rows of a panel.
template <class T, int rows>
class BlockSolver {
 public:
  static constexpr int width = (sizeof(T) == 16 ? 16 : 32) / rows;
  static constexpr int pitch = width + Vector<T>::size;
  using Row = Nominee<T, width>;

  static std::size_t shared_bytes(Index n) { return n * (pitch * sizeof(T) + sizeof(int)); }

  __device__ __forceinline__ BlockSolver(const Solve<T>& system, Ballots<Row, Team::block>& ballots,
                                         Divisor<T>* divisors, unsigned char* shared)
      : system_(system),
        n_(static_cast<int>(system.n())),
        panel_(reinterpret_cast<T*>(shared)),
        order_(reinterpret_cast<int*>(panel_ + n_ * pitch)),
        divisors_(divisors),
        election_(ballots) {}

  __device__ __forceinline__ void solve() {
    for (int i = thread(); i < n_; i += threads()) order_[i] = i;
    __syncthreads();

    // Down the matrix and up again. On the way up, rows and columns are counted from the panel's end, which
    // makes U a lower triangle like L.
    const int panels = ceil_div(n_, width);
#pragma unroll 1
    for (int turn = 0; turn < 2 * panels; ++turn) {
      const bool upper = turn >= panels;
      const int first = (upper ? 2 * panels - 1 - turn : turn) * width;
      const int cols = min(width, n_ - first);
      const Span span =
          upper ? Span{first + cols - 1, -1, first + cols, cols} : Span{first, 1, n_ - first, cols};
      load(span.height, [&](int i, int j) {
        if (j >= cols) return T{};
        if (upper && i < cols) return j <= i ? system_.a(span.at(i), i - j) : T{};
        return system_.a(order_[span.at(i)], span.at(j));
      });
      if (upper) {
        if (thread() < width) divisors_[thread()] = Divisor<T>::of(panel_[thread() * pitch + thread()]);
        __syncthreads();
      } else {
        factorise(span);
      }
      apply(span, upper ? n_ : first + cols);
    }

    // The unknowns go to their own rows.
#pragma unroll 1
    for (Index first = 0; first < system_.b.cols; first += width) {
      const auto cols = static_cast<int>(min(Index{width}, system_.b.cols - first));
      for (int e = thread(); e < n_ * cols; e += threads())
        panel_[e] = system_.b(order_[e / cols], first + e % cols);
      __syncthreads();
      for (int e = thread(); e < n_ * cols; e += threads()) system_.b(e / cols, first + e % cols) = panel_[e];
      __syncthreads();
    }
    if (thread() == 0) *system_.info = status_;
  }

 private:
  /// Where a panel's rows and columns lie in the matrix.
  struct Span {
    int origin;
    int direction;
    int height;
    int cols;

    [[nodiscard]] __device__ __forceinline__ int at(int i) const { return origin + direction * i; }
  };

  static __device__ __forceinline__ int thread() { return static_cast<int>(threadIdx.x); }
  static __device__ __forceinline__ int threads() { return static_cast<int>(blockDim.x); }
  [[nodiscard]] __device__ __forceinline__ Vector<T>* row(int i) const {
    return reinterpret_cast<Vector<T>*>(panel_ + i * pitch);
  }

  template <class Entry>
  __device__ __forceinline__ void load(int height, const Entry& entry) {
    constexpr int batch = 8;
    const int step = threads() / width;
#pragma unroll 1
    for (int top = thread() / width; top < height; top += batch * step) {
      T values[batch];
#pragma unroll
      for (int e = 0; e < batch; ++e) values[e] = entry(min(top + e * step, height - 1), thread() % width);
#pragma unroll
      for (int e = 0; e < batch; ++e) {
        if (top + e * step < height) panel_[(top + e * step) * pitch + thread() % width] = values[e];
      }
    }
    __syncthreads();
  }

  /// Leaves the multipliers in the panel, in the rows' new order. The rows of U's triangle go to the matrix's
  /// first columns, which nothing needs any more.
  __device__ __forceinline__ void factorise(const Span& span) {
    T entries[rows][width];
    int positions[rows];
    int origins[rows];
    const auto slot = [&](int r) { return min(thread() + r * threads(), span.height - 1); };
    const auto read_rows = [&] {
#pragma unroll
      for (int r = 0; r < rows; ++r) {
#pragma unroll
        for (int v = 0; v < width / Vector<T>::size; ++v) {
          const Vector<T> vector = row(slot(r))[v];
#pragma unroll
          for (int e = 0; e < Vector<T>::size; ++e) entries[r][v * Vector<T>::size + e] = vector.element[e];
        }
      }
    };
    read_rows();
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      positions[r] = thread() + r * threads() < span.height ? slot(r) : -1;
      origins[r] = order_[span.at(slot(r))];
    }

    // Entries shift left by one in each step, so that a rolled loop can keep them in registers.
    const auto eliminate = [&]<int live>(int begin, int end) {
#pragma unroll 1
      for (int step = begin; step < end; ++step) {
        const Row& pivot = election_.template hold<live>(entries, positions, step);
        if (thread() < live) {
          system_.a(span.at(step), thread()) = pivot.row[thread()];
          if (status_ == 0) status_ = status_of(pivot.row[0], span.at(step));
        }
        eliminate_with<live>(pivot, entries, positions, step,
                             [&](int r, T factor) { panel_[slot(r) * pitch + step] = factor; });
      }
    };
    eliminate.template operator()<width>(0, min(span.cols, width / 2));
    eliminate.template operator()<width / 2>(width / 2, span.cols);

    read_rows();
    __syncthreads();
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      if (positions[r] < 0 || positions[r] == slot(r)) continue;
      order_[span.at(positions[r])] = origins[r];
#pragma unroll
      for (int j = 0; j < width; ++j) panel_[positions[r] * pitch + j] = entries[r][j];
    }
    __syncthreads();
  }

  /// A column of [A B].
  struct Column {
    T* top;
    int ld;
  };

  [[nodiscard]] __device__ __forceinline__ Column column(Index j) const {
    return j < n_ ? Column{&system_.a(0, j), static_cast<int>(system_.a.ld)}
                  : Column{&system_.b(0, j - n_), static_cast<int>(system_.b.ld)};
  }

  /// Subtracts from `sum` the first `count` products of a row of the panel with x.
  __device__ __forceinline__ T less_products(T sum, int i, const T (&x)[width], int count) const {
#pragma unroll
    for (int v = 0; v < width / Vector<T>::size; ++v) {
      if (v * Vector<T>::size >= count) break;
      const Vector<T> factors = row(i)[v];
#pragma unroll
      for (int e = 0; e < Vector<T>::size; ++e) {
        if (v * Vector<T>::size + e < count)
          sum = multiply_add(-factors.element[e], x[v * Vector<T>::size + e], sum);
      }
    }
    return sum;
  }

  /// Eliminates with the panel in the columns of [A B] from `left` on.
  __device__ __forceinline__ void apply(const Span& span, int left) {
    const Index end = n_ + system_.b.cols;
    const auto entry = [&](const Column& of, int i) -> T& { return of.top[order_[span.at(i)] * of.ld]; };
    const auto read_head = [&](const Column& of, T(&x)[width]) {
#pragma unroll
      for (int i = 0; i < width; ++i) x[i] = i < span.cols ? entry(of, i) : T{};
    };

    // A thread solves with the triangle for its column.
#pragma unroll 1
    for (Index j = left + thread(); j < end; j += threads()) {
      const Column own = column(j);
      T x[width];
      read_head(own, x);
#pragma unroll
      for (int i = 0; i < width; ++i) {
        x[i] = less_products(x[i], i, x, i);
        if (span.direction < 0) x[i] = divisors_[i].divide(x[i]);
      }
#pragma unroll
      for (int i = 0; i < width; ++i) {
        if (i < span.cols) entry(own, i) = x[i];
      }
    }
    __syncthreads();

    // A warp takes 32 rows of 32 columns at a time.
    constexpr int batch = sizeof(T) == 4 ? 8 : 4;
    const auto strips = static_cast<int>(ceil_div(end - left, 32));
    const int items = strips * ceil_div(span.height - span.cols, 32);
#pragma unroll 1
    for (int item = warp_index(); item < items; item += threads() / 32) {
      const Index j = left + Index{item % strips} * 32 + lane_index();
      if (j >= end) continue;
      const Column own = column(j);
      const int top = span.cols + item / strips * 32;
      const int last = min(top + 32, span.height) - 1;
      T x[width];
      T next[batch];
      read_head(own, x);
#pragma unroll
      for (int e = 0; e < batch; ++e) next[e] = entry(own, min(top + e, last));
#pragma unroll 1
      for (int i = top; i <= last; i += batch) {
        T sums[batch];
#pragma unroll
        for (int e = 0; e < batch; ++e) {
          sums[e] = next[e];
          if (i + batch + e <= last) next[e] = entry(own, i + batch + e);
        }
#pragma unroll
        for (int e = 0; e < batch; ++e) sums[e] = less_products(sums[e], min(i + e, last), x, width);
#pragma unroll
        for (int e = 0; e < batch; ++e) {
          if (i + e <= last) entry(own, i + e) = sums[e];
        }
      }
    }
    __syncthreads();
  }

  Solve<T> system_;
  int n_;
  T* panel_;
  int* order_;
  Divisor<T>* divisors_;  ///< For the diagonal of a panel of U.
  Election<Row, Team::block> election_;
  std::int32_t status_ = 0;
};

template <class T, int rows>
struct BlockMemory {
  Ballots<typename BlockSolver<T, rows>::Row, Team::block> ballots;
  Divisor<T> divisors[BlockSolver<T, rows>::width];
};

template <class T, int rows>
__global__ void __launch_bounds__(most_block_threads, 1)
    blocks_kernel(const __grid_constant__ Batch<Solve<T>> batch) {
  __shared__ BlockMemory<T, rows> memory;
  extern __shared__ __align__(16) unsigned char shared[];
  BlockSolver<T, rows>(batch[blockIdx.x], memory.ballots, memory.divisors, shared).solve();
}

template <class T, int rows>
bool fits(Index n) {
  return n <= rows * most_block_threads &&
         BlockSolver<T, rows>::shared_bytes(n) + sizeof(BlockMemory<T, rows>) <= card().shared_bytes;
}

}  // namespace

template <class T>
bool fits_blocks(const Solve<T>& system) {
  return fits<T, 2>(system.n()) && system.n() * std::max(system.a.ld, system.b.ld) < INT32_MAX / 2;
}

template <class T>
void solve_in_blocks(const Batch<Solve<T>>& batch, StreamHandle stream) {
  // A wide panel halves the passes over the matrix. A narrow one halves the threads, so that more members are
  // in flight, which counts for more while they are small.
  constexpr Index least_order_for_wide_panels = 224;
  const Index n = batch.first.n();
  with_index<2>(n >= least_order_for_wide_panels && fits<T, 1>(n) ? 0 : 1, [&](auto index) {
    constexpr int rows = index + 1;
    const auto threads = static_cast<unsigned>(round_up(ceil_div(n, rows), 32));
    launch(blocks_kernel<T, rows>, {batch.count, threads, stream, BlockSolver<T, rows>::shared_bytes(n)},
           batch);
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T)                 \
  template bool fits_blocks(const Solve<T>&); \
  template void solve_in_blocks(const Batch<Solve<T>>&, StreamHandle);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
