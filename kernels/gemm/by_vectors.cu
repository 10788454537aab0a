// A matrix times a vector, on CUDA cores. The product is one read of the matrix, so all that counts is to
// keep enough loads in flight. A block takes some of the matrix's lines, and its threads share their k.
#include <bit>

#include "harness/device/launch.cuh"
#include "kernels/common/shuffle.cuh"
#include "kernels/common/tiles.cuh"
#include "kernels/gemm/split_k.hpp"

namespace podium {
namespace {

constexpr int vector_threads = 512;

/// What a thread loads at once. 16-bit elements come in words, as the compiler would else wait for each load
/// to pack or unpack them.
template <class T, int width>
struct Piece {
  using Loaded = std::conditional_t<(width > 1), uint4, std::conditional_t<sizeof(T) == 2, std::uint16_t, T>>;

  static __device__ __forceinline__ Piece at(const T* first, bool wanted) {
    __builtin_assume(__isGlobal(first));
    return {wanted ? *reinterpret_cast<const Loaded*>(first) : Loaded{}};
  }
  __device__ __forceinline__ Sum<T> operator[](int e) const {
    return convert<Sum<T>>(same_bits<std::array<T, width>>(static_cast<Loaded>(held))[e % width]);
  }

  std::conditional_t<sizeof(Loaded) == 2, unsigned, Loaded> held;
};

/// Lanes run along memory. A *slot* is one k-contiguous line, or else a Piece of neighbouring lines; and a
/// *slice* is a share of k.
template <class T>
struct VectorJob {
  Factor<T> matrix;
  Factor<T> vectors;
  bool matrix_is_a;
  int slots;
  int slices;
  int part_depth;
  TileOrder order;  ///< Its rows are the vectors, and its columns the groups of slots.
};

template <class T, bool along_k, int width>
__global__ void __launch_bounds__(vector_threads, along_k || width == 1 ? 2 : 1)
    vector_kernel(Gemm<T> gemm, VectorJob<T> job, PartialSums<Sum<T>> partial) {
  using S = Sum<T>;
  constexpr int own_lines = along_k ? 1 : width;
  constexpr int own_depth = along_k ? width : 1;
  __shared__ S totals[vector_threads * own_lines];
  const TilePosition at = job.order.at(static_cast<int>(blockIdx.x));
  const auto thread = static_cast<int>(threadIdx.x);
  const int inner = along_k ? job.slices : job.slots;
  const int slot = along_k ? thread >> (__ffs(inner) - 1) : thread & (inner - 1);
  const int slice = along_k ? thread & (inner - 1) : thread >> (__ffs(inner) - 1);
  const int block_lines = job.slots * own_lines;
  const Index line = Index{at.col} * block_lines + slot * own_lines;
  const Index first_p = Index{at.part} * job.part_depth + slice * own_depth;
  const int step = job.slices * own_depth;
  int left = line < job.matrix.lines
                 ? static_cast<int>(min(job.matrix.depth, (at.part + Index{1}) * job.part_depth) - first_p)
                 : 0;
  const T* entries = &job.matrix(line, first_p);
  const T* factors = &job.vectors(at.row, first_p);
  const Index entry_step = step * job.matrix.k_stride();
  const Index factor_stride = job.vectors.k_stride();
  await_previous_kernel();
  admit_next_kernel();

  using Entries = Piece<T, width>;
  using Factors = Piece<T, own_depth>;
  constexpr int batch = std::min<int>(
      std::bit_floor((along_k || width == 1 ? 128 : 320) / (sizeof(Entries) + sizeof(Factors))), 16);
  S sums[width] = {};
#pragma unroll 1
  while (left > 0) {
    Entries x[batch];
    Factors y[batch];
#pragma unroll
    for (int b = 0; b < batch; ++b, entries += entry_step, factors += step * factor_stride, left -= step) {
      x[b] = Entries::at(entries, left > 0);
      y[b] = Factors::at(factors, left > 0);
      // Else each address is multiplied out afresh, in five times the instructions of a step.
      asm("" : "+l"(entries), "+l"(factors));
    }
#pragma unroll
    for (int i = 0; i < batch * width; ++i)
      sums[i % width] = multiply_add(x[i / width][i], y[i / width][i], sums[i % width]);
  }

  // The slices are added within each warp, and then across the warps.
#pragma unroll
  for (int e = own_lines; e < width; ++e) sums[0] = sums[0] + sums[e];
  const int warp_slices = along_k ? min(job.slices, 32) : 32 / job.slots;
#pragma unroll 1
  for (int distance = 1; distance < warp_slices; distance *= 2) {
#pragma unroll
    for (int e = 0; e < own_lines; ++e)
      sums[e] = sums[e] + from_lane(sums[e], lane_index() ^ (along_k ? distance : distance * job.slots));
  }
  if ((slice & (warp_slices - 1)) == 0) {
#pragma unroll
    for (int e = 0; e < own_lines; ++e)
      totals[(along_k ? slice / 32 : warp_index()) * block_lines + slot * own_lines + e] = sums[e];
  }
  __syncthreads();
  const Index finished = Index{at.col} * block_lines + thread;
  if (thread >= block_lines || finished >= job.matrix.lines) return;
  S total{};
#pragma unroll 4
  for (int share = 0; share * warp_slices < job.slices; ++share)
    total = total + totals[share * block_lines + thread];
  const Index i = job.matrix_is_a ? finished : at.row;
  const Index j = job.matrix_is_a ? at.row : finished;
  if (partial.parts > 1) {
    partial(at.part, i, j) = total;
  } else {
    gemm.store(i, j, total);
  }
}

}  // namespace

template <class T>
Plan plan_by_vectors(const Gemm<T>& gemm, const GemmOptions& options, const RatedCard& card) {
  // Of two factors alike, the matrix is the one that needs only single elements of the other.
  const bool matrix_is_a = gemm.m() == gemm.n() ? !gemm.a.k_contiguous : gemm.m() > gemm.n();
  const Factor<T> matrix = matrix_is_a ? gemm.a : gemm.b;
  const Factor<T> vectors = matrix_is_a ? gemm.b : gemm.a;
  const bool along_k = matrix.k_contiguous;
  const bool aligned = rows_are_aligned(matrix.data, matrix.ld | matrix.stored().cols) &&
                       (!along_k || (vectors.k_stride() == 1 &&
                                     rows_are_aligned(vectors.data, vectors.lines > 1 ? vectors.ld : 0)));
  const Index width = aligned ? Vector<T>::size : 1;

  // A k-contiguous line gets threads for a few loads each. Other lines go in strips, of 64 bytes or more,
  // which are as wide as leaves a block for each multiprocessor.
  constexpr Index least_strip_bytes = 64;
  const Index all_slots = along_k ? matrix.lines : ceil_div(matrix.lines, width);
  const Index all_slices = along_k ? ceil_div(gemm.k(), width) : gemm.k();
  const auto power_within = [](Index wanted, Index least, Index most) {
    return static_cast<int>(std::bit_ceil<std::size_t>(std::clamp(wanted, least, most)));
  };
  const int slots = along_k ? vector_threads / power_within(all_slices / 16, 4, vector_threads)
                            : power_within(all_slots * vectors.lines / card.multiprocessors,
                                           least_strip_bytes / (width * Index{sizeof(T)}), 32);
  const int slices =
      along_k ? vector_threads / slots : power_within(all_slices / 16, 8, vector_threads / slots);

  // If that leaves most of the card idle, k is cut into parts.
  constexpr Index least_loads_in_a_part = 16;
  const Index groups = ceil_div(all_slots, slots);
  const auto parts =
      static_cast<int>(std::max<Index>(std::min(card.multiprocessors / (groups * vectors.lines),
                                                all_slices / (slices * least_loads_in_a_part)),
                                       1));
  const VectorJob<T> job{matrix,
                         vectors,
                         matrix_is_a,
                         slots,
                         slices,
                         static_cast<int>(round_up(ceil_div(gemm.k(), parts), width)),
                         TileOrder(vectors.lines, groups, parts)};
  Workspace needed;
  PartialSums<Sum<T>>(gemm.m(), gemm.n(), parts, needed);
  const auto run = [=](Workspace workspace, StreamHandle stream) {
    const PartialSums<Sum<T>> partial(gemm.m(), gemm.n(), parts, workspace);
    constexpr int widest = Vector<T>::size;
    launch(aligned ? (along_k ? vector_kernel<T, true, widest> : vector_kernel<T, false, widest>)
                   : (along_k ? vector_kernel<T, true, 1> : vector_kernel<T, false, 1>),
           {.blocks = job.order.count,
            .threads = static_cast<unsigned>(slots * slices),
            .stream = stream,
            .early = options.follows_kernel},
           gemm, job, partial);
    add_partial_sums(gemm, partial, stream);
  };
  return {needed.used_bytes(),
          run,
          {"by vectors" + (parts > 1 ? ", k in " + std::to_string(parts) + " parts" : ""), core_ceiling<T>}};
}

#define PODIUM_INSTANTIATE(T) \
  template Plan plan_by_vectors(const Gemm<T>&, const GemmOptions&, const RatedCard&);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)
PODIUM_FOR_NARROW_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
