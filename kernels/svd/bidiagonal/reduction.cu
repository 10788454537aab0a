// Householder reduction to bidiagonal form, with the matrix spread over the shared memory of the whole card
// as far as it fits. Both reflectors of a step are applied in one pass, and a step needs one sum over all
// blocks. While the matrix fits, the limit is that sum's two trips through L2; beyond, it is the memory's
// bandwidth.
#include <bit>

#include "kernels/svd/bidiagonal/pieces.hpp"
#include "kernels/svd/bidiagonal/step.cuh"
#include "kernels/svd/scale.cuh"

namespace podium {
namespace {

/// After so many steps a new launch caches more of the shorter rows, or uses fewer blocks.
constexpr Index stretch_steps = 256;
constexpr Index least_rows_in_a_block = 4;
/// With so few rows, there are so few blocks that each adds up all the shares of z, which saves a trip.
constexpr Index most_rows_for_one_trip = 256;
constexpr int streaming_batch = 8;

template <class T, bool vectors_cached>
__global__ void __launch_bounds__(reduction_threads, 1)
    reduction_kernel(Stretch<T> stretch, const Scale* scale) {
  extern __shared__ __align__(16) unsigned char shared[];
  if (!scale->finite()) return;
  Stepper<T, vectors_cached> stepper(stretch, shared);
  stepper.begin();
  for (int j = 0; j < stretch.steps; ++j) stepper.step(j);
  stepper.end();
}

int blocks_for(Index rows) {
  const int most =
      std::min(card().multiprocessors, rows > most_rows_for_one_trip ? INT32_MAX : most_blocks_for_one_trip);
  return static_cast<int>(std::min<Index>(most, ceil_div(rows, least_rows_in_a_block)));
}

/// How many rows of that length fit in a block's shared memory.
template <class T>
Index room_for(Index cols) {
  return static_cast<Index>((card().shared_bytes - sizeof(StepMemory<T>)) / sizeof(T)) / round_up(cols, 32);
}

}  // namespace

template <class T>
Reduction<T>::Reduction(Index rows, Index cols, Workspace& workspace)
    : matrix(take_matrix<T>(workspace, rows, cols)),
      left(workspace.take<Reflector<T>>(cols)),
      right(workspace.take<Reflector<T>>(cols)),
      mail(take_matrix<T>(workspace, Exchange<T>::rows_for(blocks_for(rows)), cols)),
      vectors(take_matrix<T>(workspace, room_for<T>(cols) < 3 ? 3 * blocks_for(rows) : 0, cols)) {}

template <class T>
void Reduction<T>::run(const Scale* scale, StreamHandle stream) const {
  for (Index first = 0; first < matrix.cols; first += stretch_steps) {
    const Index rows = matrix.rows - first;
    const Index cols = matrix.cols - first;
    const int blocks = blocks_for(rows);
    const Index own_rows = ceil_div(rows, blocks);
    const bool vectors_cached = room_for<T>(cols) >= 3;
    const Index cached_rows = vectors_cached ? std::min(own_rows, room_for<T>(cols) - 3) : 0;
    const auto chunk =
        static_cast<int>(std::clamp<std::size_t>(std::bit_ceil<std::size_t>(ceil_div(cols, blocks)), 16, 32));
    const bool fits_l2 = (own_rows - cached_rows) * blocks * cols * sizeof(T) < card().l2_bytes / 2;
    const Stretch<T> stretch{
        .matrix = matrix.block(first, first, rows, cols),
        .left = left + first,
        .right = right + first,
        .exchange = {mail.data, static_cast<int>(mail.ld), rows > most_rows_for_one_trip ? chunk : 0},
        .vectors = vectors,
        .steps = static_cast<int>(std::min(stretch_steps, cols)),
        .cached_rows = static_cast<int>(cached_rows),
        .batch = fits_l2 ? largest_batch : streaming_batch,
    };
    check(cudaMemsetAsync(mail.data, 0, Exchange<T>::rows_for(blocks) * mail.ld * sizeof(T), stream));
    launch(vectors_cached ? reduction_kernel<T, true> : reduction_kernel<T, false>,
           {.blocks = blocks,
            .threads = reduction_threads,
            .stream = stream,
            .shared_bytes = sizeof(StepMemory<T>) +
                            (vectors_cached ? 3 + cached_rows : 0) * round_up(cols, 32) * sizeof(T),
            .cooperative = true},
           stretch, scale);
  }
}

#define PODIUM_INSTANTIATE(T) template struct Reduction<T>;
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
