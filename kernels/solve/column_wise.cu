// The textbook GPU elimination. For each column: find the pivot, exchange rows, divide the column by the
// pivot, and subtract a rank-one product from the rest; then substitute backwards, also a column at a time.
// Every column sweeps the whole remaining matrix through memory, and costs five launches. In a batch, a
// block takes a member through the same steps, with barriers in place of the launches.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "kernels/common/batch.hpp"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

constexpr int threads = 256;
constexpr int search_threads = 1024;
constexpr int rows_per_block = 8;

/// Column j of the augmented matrix [A B].
template <class T>
__device__ T& augmented(const Solve<T>& system, Index i, Index j) {
  return j < system.n() ? system.a(i, j) : system.b(i, j - system.n());
}

/// All threads of a block call this. They must be a power of two, and at most `most_threads`.
template <int most_threads, class T>
__device__ void find_pivot(const Solve<T>& system, Index k, Index* pivot) {
  __shared__ Real<T> sizes[most_threads];
  __shared__ Index rows[most_threads];
  const unsigned me = threadIdx.x;
  Real<T> size = -1;
  Index row = k;
  for (Index i = k + me; i < system.n(); i += blockDim.x) {
    if (const Real<T> candidate = pivot_size(system.a(i, k)); candidate > size) {
      size = candidate;
      row = i;
    }
  }
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (me >= half && me < 2 * half) {
      sizes[me] = size;
      rows[me] = row;
    }
    __syncthreads();
    if (me < half && (sizes[me + half] > size || (sizes[me + half] == size && rows[me + half] < row))) {
      size = sizes[me + half];
      row = rows[me + half];
    }
  }
  if (me != 0) return;
  *pivot = row;
  if (k == 0) *system.info = 0;
  if (size == 0 && *system.info == 0) *system.info = static_cast<std::int32_t>(k + 1);
}

template <class T>
__device__ void exchange_entries(const Solve<T>& system, Index k, Index pivot, Index j) {
  const T upper = augmented(system, k, j);
  augmented(system, k, j) = augmented(system, pivot, j);
  augmented(system, pivot, j) = upper;
}

template <class T>
__global__ void find_pivot_kernel(Solve<T> system, Index k, Index* pivot) {
  find_pivot<search_threads>(system, k, pivot);
}

template <class T>
__global__ void exchange_rows_kernel(Solve<T> system, Index k, const Index* pivot) {
  const Index j = k + grid_thread();
  if (j < system.n() + system.b.cols) exchange_entries(system, k, *pivot, j);
}

template <class T>
__global__ void normalise_kernel(Solve<T> system, Index k) {
  const Index i = k + 1 + grid_thread();
  if (i < system.n() && !(system.a(k, k) == T{})) system.a(i, k) = system.a(i, k) / system.a(k, k);
}

template <class T>
__global__ void rank_one_update_kernel(Solve<T> system, Index k, unsigned column_blocks) {
  const Index top = k + 1 + Index{blockIdx.x / column_blocks} * rows_per_block;
  const Index j = k + 1 + Index{blockIdx.x % column_blocks} * threads + threadIdx.x;
  if (j >= system.n() + system.b.cols) return;
  const T upper = augmented(system, k, j);
  for (Index i = top; i < min(top + rows_per_block, system.n()); ++i) {
    augmented(system, i, j) = multiply_add(-system.a(i, k), upper, augmented(system, i, j));
  }
}

/// Takes unknown k out of the rows above it. Row k keeps its value until `divide_kernel`.
template <class T>
__global__ void substitute_kernel(Solve<T> system, Index k) {
  const Index i = grid_thread() / system.b.cols;
  const Index j = grid_thread() % system.b.cols;
  if (i < k) system.b(i, j) = multiply_add(-system.a(i, k), system.b(k, j) / system.a(k, k), system.b(i, j));
}

template <class T>
__global__ void divide_kernel(Solve<T> system) {
  const Index i = grid_thread() / system.b.cols;
  const Index j = grid_thread() % system.b.cols;
  if (i < system.n()) system.b(i, j) = system.b(i, j) / system.a(i, i);
}

template <class T>
void column_wise_solve(const Solve<T>& system, Index* pivot, StreamHandle stream) {
  const Index n = system.n();
  const Index sides = system.b.cols;
  const auto over = [stream](Index items) { return Launch{ceil_div(items, threads), threads, stream}; };
  for (Index k = 0; k < n; ++k) {
    const Index below = n - k - 1;
    const Index column_blocks = ceil_div(below + sides, threads);
    launch(find_pivot_kernel<T>, {1, search_threads, stream}, system, k, pivot);
    launch(exchange_rows_kernel<T>, over(n - k + sides), system, k, pivot);
    launch(normalise_kernel<T>, over(below), system, k);
    launch(rank_one_update_kernel<T>, {column_blocks * ceil_div(below, rows_per_block), threads, stream},
           system, k, static_cast<unsigned>(column_blocks));
  }
  for (Index k = n - 1; k > 0; --k) launch(substitute_kernel<T>, over(k * sides), system, k);
  launch(divide_kernel<T>, over(n * sides), system);
}

template <class T>
Plan plan(const Solve<T>& system) {
  return {
      .workspace_bytes = sizeof(Index),
      .run = [system](Workspace workspace,
                      StreamHandle stream) { column_wise_solve(system, workspace.take<Index>(1), stream); },
      .route = {.ceiling = core_ceiling<T>}};
}

template <class T>
__global__ void members_kernel(Batch<Solve<T>> batch) {
  __shared__ Index pivot;
  const Solve<T> system = batch[blockIdx.x];
  const Index n = system.n();
  const Index sides = system.b.cols;
  const auto for_each = [](Index count, const auto& step) {
    __syncthreads();
    for (Index item = threadIdx.x; item < count; item += blockDim.x) step(item);
    __syncthreads();
  };
  for (Index k = 0; k < n; ++k) {
    const Index below = n - k - 1;
    find_pivot<threads>(system, k, &pivot);
    for_each(n - k + sides, [&](Index j) { exchange_entries(system, k, pivot, k + j); });
    for_each(system.a(k, k) == T{} ? 0 : below,
             [&](Index i) { system.a(k + 1 + i, k) = system.a(k + 1 + i, k) / system.a(k, k); });
    for_each(below * (below + sides), [&](Index item) {
      const Index i = k + 1 + item / (below + sides);
      const Index j = k + 1 + item % (below + sides);
      augmented(system, i, j) =
          multiply_add(-system.a(i, k), augmented(system, k, j), augmented(system, i, j));
    });
  }
  for (Index k = n - 1; k >= 0; --k) {
    for_each(sides, [&](Index j) { system.b(k, j) = system.b(k, j) / system.a(k, k); });
    for_each(k * sides, [&](Index item) {
      T& entry = system.b(item / sides, item % sides);
      entry = multiply_add(-system.a(item / sides, k), system.b(k, item % sides), entry);
    });
  }
}

template <class T>
Plan plan(const Batch<Solve<T>>& batch) {
  const unsigned block = batch.first.n() <= 16 ? 32 : threads;
  return {.run = [=](Workspace /*workspace*/,
                     StreamHandle stream) { launch(members_kernel<T>, {batch.count, block, stream}, batch); },
          .route = {.ceiling = core_ceiling<T>}};
}

const Register<Variant> registration({
    .problem = "solve",
    .name = "column_wise",
    .summary = "pivot, exchange, divide and update, a column at a time",
    .rung = 10,
    .planners = for_types(BlasTypes{},
                          []<class T>(const Call& call) { return plan(solve_of<T>(call.operands)); }),
    .batches = batches_for(BlasTypes{},
                           []<class T>(const Call& call) { return plan(batch_of(call, solve_of<T>)); }),
});

}  // namespace
}  // namespace podium
