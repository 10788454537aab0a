// The SVD of the bidiagonal B, in 64 bits, with every singular value on its own. They are the positive
// eigenvalues of the Golub-Kahan matrix: multisection finds each to its last bit, and a twisted factorisation
// then gives its eigenvector, which holds the right and the left singular vector in turn. Two vectors come
// out orthogonal to about 2^-53 over the relative gap of their values. The limit is the latency of
// recurrences of 2n steps.
#include "kernels/svd/bidiagonal/pieces.hpp"
#include "kernels/svd/scale.cuh"

namespace podium {
namespace {

// Entries are scaled to under 1/2, so every value is under 1. With these floors, eight steps of the Sturm
// recurrence cannot underflow.
constexpr double least_entry = 0x1p-59;
constexpr double least_value = 0x1p-100;
constexpr int sturm_steps = 8;

constexpr int entry_threads = 256;
constexpr int value_threads = 128;
constexpr int vectors_in_a_block = 8;
constexpr int segments = 64;

PODIUM_HD Index sturm_length(Index order) { return round_up(2 * order, sturm_steps); }

/// One block. Entries far below rounding are raised to floors that all differ, which parts the values that
/// would otherwise be equal at zero.
template <class T>
__global__ void entries_kernel(Reduction<T> reduction, Spectrum<T> spectrum, const Scale* scale,
                               int* failed) {
  __shared__ double largest_of[entry_threads / 32];
  const Index count = 2 * reduction.matrix.cols;
  const auto entry = [&](Index i) -> double {
    if (i <= 0 || !scale->finite()) return 0;
    return (i % 2 == 1 ? reduction.left : reduction.right)[(i - 1) / 2].beta;
  };
  double largest = 0;
  for (Index i = threadIdx.x; i < count; i += entry_threads) largest = fmax(largest, fabs(entry(i)));
  largest = across_warp(largest, [](double x, double y) { return fmax(x, y); });
  if (lane_index() == 0) largest_of[warp_index()] = largest;
  __syncthreads();
  for (const double other : largest_of) largest = fmax(largest, other);

  const double unit = largest > 0 ? shifted(4.0, ilogb(largest)) : 1;
  const Index padding = sturm_length(count / 2) - count;
  for (Index i = threadIdx.x - padding; i < count; i += entry_threads) {
    const double floor =
        least_entry * (i % 2 == 1 ? 2 + static_cast<unsigned>(i) * 0x9e3779b9U * 0x1p-31 : 1);
    const double x = i <= 0 ? 0 : copysign(fmax(fabs(entry(i)) / unit, floor), entry(i));
    spectrum.squares[padding + i] = x * x;
    if (i >= 0) spectrum.entries[i] = x;
  }
  if (threadIdx.x == 0) {
    spectrum.entries[count] = 0;
    *spectrum.unit = unit;
    *failed = largest > 0 ? 0 : 1;
  }
}

/// How many singular values exceed x: the changes of sign among the leading minors of x·I minus the matrix.
__device__ int count_above(double x, const double* __restrict__ squares, int length) {
  constexpr int exponent_bits = 0x7ff00000;
  double minor = 1;
  double previous = 0;
  int count = 0;
#pragma unroll 2
  for (int first = 0; first < length; first += sturm_steps) {
    unsigned signs = static_cast<unsigned>(__double2hiint(minor)) >> 31U;
#pragma unroll
    for (int i = 0; i < sturm_steps; ++i) {
      const double next = fma(x, minor, -(squares[first + i] * previous));
      previous = minor;
      minor = next;
      signs = __funnelshift_l(__double2hiint(minor), signs, 1);
    }
    count += __popc((signs ^ (signs >> 1U)) & ((1U << sturm_steps) - 1));
    const int exponent = max(__double2hiint(minor) & exponent_bits, __double2hiint(previous) & exponent_bits);
    const double factor = __hiloint2double(0x7fe00000 - exponent, 0);
    minor *= factor;
    previous *= factor;
  }
  return count;
}

/// `lanes` threads cut a value's interval into lanes + 1 parts. They cut its bit pattern, so that a small
/// value gets as many digits as a large one.
template <class T>
__global__ void values_kernel(Spectrum<T> spectrum, Svd<T> svd, const Scale* scale, int lanes, int* failed) {
  const Index index = grid_thread() / lanes;
  const int place = lane_index() % lanes;
  const unsigned team = all_lanes >> (32 - lanes) << (lane_index() - place);
  const auto* const squares = static_cast<const double*>(__builtin_assume_aligned(spectrum.squares, 64));
  auto low = same_bits<Index>(least_value);
  for (Index width = same_bits<Index>(1.0) - low; width > 1;) {
    width = ceil_div(width, lanes + 1);
    const int above = count_above(same_bits<double>(low + (place + 1) * width), squares,
                                  static_cast<int>(sturm_length(svd.shorter())));
    low += __popc(__ballot_sync(all_lanes, above > index) & team) * width;
  }
  if (place != 0 || index >= svd.shorter()) return;
  spectrum.values[index] = same_bits<double>(low);
  svd.s[index] = scale->undone<Real<T>>(same_bits<double>(low) * *spectrum.unit);
  if (index > 0) return;
  *svd.info = 0;
  if (!std::isfinite(svd.s[0])) *failed = 1;
}

/// A thread eliminates the matrix minus one value, from the top or from the bottom.
__global__ void pivots_kernel(const double* __restrict__ entries, const double* values,
                              std::array<MatrixView<double>, 2> pivots) {
  constexpr int ahead = 8;
  const bool upward = blockIdx.x % 2 == 1;
  const MatrixView<double> out = upward ? pivots[1] : pivots[0];
  const Index index = Index{blockIdx.x / 2} * blockDim.x + threadIdx.x;
  if (index >= out.cols) return;
  const int count = static_cast<int>(out.rows);
  const double x = values[index];
  double pivot = 1;
  for (int first = 0; first < count; first += ahead) {
    double squares[ahead];
#pragma unroll
    for (int i = 0; i < ahead; ++i)
      squares[i] = squared(entries[upward ? max(count - first - i, 0) : min(first + i, count)]);
#pragma unroll
    for (int i = 0; i < ahead; ++i) {
      pivot = fma(-squares[i], __drcp_rn(pivot), -x);
      if (pivot == 0) pivot = x * 0x1p-60;
      if (first + i < count) out(upward ? count - 1 - first - i : first + i, index) = pivot;
    }
  }
}

/// The vector is 1 at the row where the two eliminations meet with the smallest pivot, and running products
/// of their multipliers on either side. Each thread takes one segment of one vector.
template <class T>
__global__ void __launch_bounds__(vectors_in_a_block* segments) vectors_kernel(Spectrum<T> spectrum) {
  struct Segment {
    double least_pivot;
    int twist;
    double products[2];  ///< Towards the top, and towards the bottom.
    double squares[2];   ///< Of the even rows, and of the odd ones.
  };
  __shared__ Segment all[segments][vectors_in_a_block];
  const MatrixView<double> downward = spectrum.pivots[0];
  const MatrixView<double> upward = spectrum.pivots[1];
  const int slot = static_cast<int>(threadIdx.x % vectors_in_a_block);
  const int segment = static_cast<int>(threadIdx.x / vectors_in_a_block);
  const Index index = Index{blockIdx.x} * vectors_in_a_block + slot;
  const int length = ceil_div(static_cast<int>(downward.rows), segments);
  const int begin = segment * length;
  const int end = index < downward.cols ? min(begin + length, static_cast<int>(downward.rows)) : begin;
  Segment& own = all[segment][slot];

  double least = INFINITY;
  int twist = 0;
#pragma unroll 8
  for (int i = begin; i < end; ++i) {
    const double size = fabs(downward(i, index) + upward(i, index) + spectrum.values[index]) +
                        0x1p-53 * fabs(upward(i, index));
    twist = size < least ? i : twist;
    least = fmin(least, size);
  }
  own.least_pivot = least;
  own.twist = twist;
  __syncthreads();
  least = INFINITY;
  twist = 0;
  for (const auto& other : all) {
    twist = other[slot].least_pivot < least ? other[slot].twist : twist;
    least = fmin(least, other[slot].least_pivot);
  }

  // Walks the segment away from the twist, from a start of `product`.
  const auto walk = [&](bool to_bottom, double product, const auto& visit) {
    const int first = to_bottom ? max(begin, twist) : min(end, twist) - 1;
    const int steps = to_bottom ? end - first : first + 1 - begin;
    constexpr int ahead = 4;
    for (int done = 0; done < steps; done += ahead) {
      double multipliers[ahead];
#pragma unroll
      for (int step = 0; step < ahead; ++step) {
        const int i = first + min(done + step, steps - 1) * (to_bottom ? 1 : -1);
        multipliers[step] = to_bottom ? upward(i, index) : downward(i, index);
      }
#pragma unroll
      for (int step = 0; step < ahead; ++step) {
        if (done + step >= steps) continue;
        const int i = first + (done + step) * (to_bottom ? 1 : -1);
        if (i != twist) product *= -spectrum.entries[to_bottom ? i : i + 1] * __drcp_rn(multipliers[step]);
        visit(i, product);
      }
    }
    return product;
  };
  double even = 0;
  double odd = 0;
  const auto add_square = [&](int i, double x) {
    even += i % 2 == 0 ? x * x : 0;
    odd += i % 2 == 0 ? 0 : x * x;
  };
  own.products[0] = walk(false, 1, add_square);
  own.products[1] = walk(true, 1, add_square);
  __syncthreads();
  double carry = 1;
  for (int other = twist / length; other > segment; --other) carry *= all[other][slot].products[0];
  for (int other = twist / length; other < segment; ++other) carry *= all[other][slot].products[1];
  own.squares[0] = even * carry * carry;
  own.squares[1] = odd * carry * carry;
  __syncthreads();
  even = odd = 0;
  for (const auto& other : all) {
    even += other[slot].squares[0];
    odd += other[slot].squares[1];
  }
  even = 1 / sqrt(even);
  odd = 1 / sqrt(odd);
  // Vectors die away quickly, and `split_f16` declines a stretch of one that is tiny throughout.
  constexpr double least_element = unit_roundoff<T> * 0x1p-12;
  const auto store = [&](int i, double x) {
    const double size = fabs(x) * (i % 2 == 0 ? even : odd);
    (i % 2 == 0 ? spectrum.right : spectrum.left)(i / 2, index) =
        static_cast<Real<T>>(copysign(size < least_element ? least_element : size, x));
  };
  walk(false, carry, store);
  walk(true, carry, store);
}

}  // namespace

template <class T>
Spectrum<T>::Spectrum(Index order, bool has_vectors, Workspace& workspace)
    : entries(workspace.take<double>(2 * order + 1)),
      squares(workspace.take<double>(sturm_length(order))),
      unit(workspace.take<double>(1)),
      values(workspace.take<double>(order)),
      pivots{take_matrix<double>(workspace, has_vectors ? 2 * order : 0, order),
             take_matrix<double>(workspace, has_vectors ? 2 * order : 0, order)},
      left(take_matrix<Real<T>>(workspace, has_vectors ? order : 0, order)),
      right(take_matrix<Real<T>>(workspace, has_vectors ? order : 0, order)) {}

template <class T>
void Spectrum<T>::run(const Reduction<T>& reduction, const Scale* scale, const Svd<T>& svd, int* failed,
                      StreamHandle stream) const {
  const Index order = svd.shorter();
  // More lanes save passes and waste operations, so take as many as the 64-bit units leave idle.
  const Index idle_lanes = Index{card().multiprocessors} * (card().fast_f64 ? 256 : 16);
  int lanes = 32;
  while (lanes > 1 && lanes * order > idle_lanes) lanes /= 2;
  launch(entries_kernel<T>, {1, entry_threads, stream}, reduction, *this, scale, failed);
  launch(values_kernel<T>, {ceil_div(order * lanes, value_threads), value_threads, stream}, *this, svd, scale,
         lanes, failed);
  if (left.rows == 0) return;
  launch(pivots_kernel, {2 * ceil_div(order, 32), 32, stream}, entries, values, pivots);
  launch(vectors_kernel<T>, {ceil_div(order, vectors_in_a_block), vectors_in_a_block * segments, stream},
         *this);
}

#define PODIUM_INSTANTIATE(T) template struct Spectrum<T>;
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
