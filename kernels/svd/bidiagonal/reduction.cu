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
constexpr std::size_t widest_narrow_bytes = 2048;

template <class T, Width width>
__global__ void __launch_bounds__(reduction_threads, 1)
    reduction_kernel(Stretch<T> stretch, const Scale* scale) {
  extern __shared__ __align__(16) unsigned char shared[];
  if (!scale->finite()) return;
  Stepper<T, width> stepper(stretch, shared);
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
    const bool is_narrow = own_rows > largest_batch && cols * sizeof(T) <= widest_narrow_bytes;
    const Width width = is_narrow ? Width::narrow : room_for<T>(cols) >= 3 ? Width::usual : Width::wide;
    const Index cached_rows =
        width == Width::wide ? 0 : std::min(own_rows, room_for<T>(cols) - vector_rows(width));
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
        .beyond_l2 = !fits_l2,
    };
    check(cudaMemsetAsync(mail.data, 0, Exchange<T>::rows_for(blocks) * mail.ld * sizeof(T), stream));
    constexpr std::array kernels = {reduction_kernel<T, Width::narrow>, reduction_kernel<T, Width::usual>,
                                    reduction_kernel<T, Width::wide>};
    launch(kernels.at(static_cast<std::size_t>(width)),
           {.blocks = blocks,
            .threads = reduction_threads,
            .stream = stream,
            .shared_bytes =
                sizeof(StepMemory<T>) + (vector_rows(width) + cached_rows) * round_up(cols, 32) * sizeof(T),
            .cooperative = true},
           stretch, scale);
  }
}

#define PODIUM_INSTANTIATE(T) template struct Reduction<T>;
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
