#include "kernels/api/staging_kernels.hpp"

#include "harness/device/launch.cuh"
#include "kernels/common/transpose.cuh"

namespace podium::api {
namespace {

constexpr int threads = 256;

template <class T>
__global__ void flag_kernel(Members<T> members, std::int32_t* statuses) {
  const Index row = grid_thread() / members.first.cols;
  const Index member = row / members.first.rows;
  if (member < members.count &&
      !isfinite(largest_part(members[member](row % members.first.rows, grid_thread() % members.first.cols))))
    statuses[member] = 1;
}

/// A block takes a stretch of a row at a time.
constexpr int per_thread = 8;
constexpr int stretch = threads * per_thread;

template <class R>
__global__ void sweep_kernel(Sweep<R> sweep) {
  await_previous_kernel();
  admit_next_kernel();
  if (sweep.status != nullptr && grid_thread() == 0) *sweep.status_copy = *sweep.status;
  if (__syncthreads_or(static_cast<int>(threadIdx.x) < sweep.veto_count ? sweep.vetoes[threadIdx.x] : 0) != 0)
    return;
#pragma unroll
  for (const auto& [from, to, not_finite] : sweep.passes) {
    const Index per_row = ceil_div(from.cols, stretch);
    bool finite = true;
    for (Index piece = blockIdx.x; piece < from.rows * per_row; piece += gridDim.x) {
      const Index row = piece / per_row;
      const Index first = piece % per_row * stretch + threadIdx.x;
      R values[per_thread];
#pragma unroll
      for (int i = 0; i < per_thread; ++i)
        values[i] = first + i * threads < from.cols ? from(row, first + i * threads) : R{};
#pragma unroll
      for (int i = 0; i < per_thread; ++i) {
        finite = finite && isfinite(values[i]);
        if (to.data != nullptr && first + i * threads < from.cols) to(row, first + i * threads) = values[i];
      }
    }
    if (__syncthreads_or(finite ? 0 : 1) != 0 && not_finite != nullptr && threadIdx.x == 0) *not_finite = 1;
  }
}

}  // namespace

template <class T>
void copy_on_card(const Members<T>& from, const Members<T>& to, Turn turn, StreamHandle stream) {
  copy_members(from, to, turn, stream);
}

template <class T>
void flag_not_finite(const Members<T>& members, std::int32_t* statuses, StreamHandle stream) {
  launch(flag_kernel<T>,
         {ceil_div(members.count * members.first.rows * members.first.cols, threads), threads, stream},
         members, statuses);
}

template <class R>
void sweep_on_card(Sweep<R> sweep, StreamHandle stream) {
  Index pieces = 1;
  for (auto& [from, to, not_finite] : sweep.passes) {
    if (from.ld == from.cols && (to.data == nullptr || to.ld == to.cols))
      from = {from.data, 1, from.rows * from.cols, 0};
    pieces = std::max(pieces, from.rows * ceil_div(from.cols, stretch));
  }
  const Launch how{.blocks = blocks_to_stride(pieces * threads, threads),
                   .threads = threads,
                   .stream = stream,
                   .early = sweep.follows_kernel};
  launch(sweep_kernel<R>, how, sweep);
}

#define PODIUM_INSTANTIATE(T)                                                           \
  template void copy_on_card(const Members<T>&, const Members<T>&, Turn, StreamHandle); \
  template void flag_not_finite(const Members<T>&, std::int32_t*, StreamHandle);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)
template void sweep_on_card(Sweep<float>, StreamHandle);
template void sweep_on_card(Sweep<double>, StreamHandle);

}  // namespace podium::api
