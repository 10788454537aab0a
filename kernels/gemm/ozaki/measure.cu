// The guard's pass over the factors. Sums are taken in a fixed order, so that a line gets the same scale, and
// the product the same bits, in every run.
#include <limits>

#include "kernels/common/shuffle.cuh"
#include "kernels/gemm/ozaki/pieces.hpp"
#include "kernels/gemm/planes/entries.cuh"

namespace podium {
namespace {

constexpr int block_lines = 16;
constexpr int line_threads = 32;
constexpr int batch_bytes = 64;  // A thread's loads that are in flight together.

// Between these sums of squares, none that matters underflows and the product of two scales is normal.
constexpr double least_squares = 0x1p-900;
constexpr double most_squares = 0x1p900;

/// A part of a line is tiny if its largest entry lies so many binades below the other part's.
constexpr unsigned tiny_binades = 6;

/// The high word of |x|, which is 0 only if x is. Such words compare as the numbers do.
__device__ __forceinline__ unsigned size_bits(double x) {
  return (__double2hiint(x) & 0x7fffffffU) | (__double2loint(x) != 0 ? 1 : 0);
}

struct Norms {
  double magnitudes;
  double squares;
  unsigned largest_re;
  unsigned largest_im;

  template <class W>
  __device__ __forceinline__ void add(W x) {
    const auto parts = convert<Complex64>(x);
    magnitudes += least_modulus(x);
    squares = fma(parts.re, parts.re, is_complex<W> ? fma(parts.im, parts.im, squares) : squares);
    largest_re = max(largest_re, size_bits(parts.re));
    if (is_complex<W>) largest_im = max(largest_im, size_bits(parts.im));
  }

  __device__ __forceinline__ void add(const Norms& other) {
    *this = {magnitudes + other.magnitudes, squares + other.squares, max(largest_re, other.largest_re),
             max(largest_im, other.largest_im)};
  }

  [[nodiscard]] __device__ __forceinline__ unsigned findings() const {
    const auto of_part = [](unsigned own, unsigned other, unsigned has, unsigned strong) {
      return own == 0 ? 0 : own + (tiny_binades << 20U) >= other ? has | strong : has;
    };
    return Guard::inexact | of_part(largest_re, largest_im, Guard::has_real, Guard::strong_real) |
           of_part(largest_im, largest_re, Guard::has_imaginary, Guard::strong_imaginary);
  }
};

template <class T>
struct Job {
  Factor<T> factor;
  int side;  ///< 0 for A, 1 for B.
  Index first_line;

  [[nodiscard]] PODIUM_HD Index blocks() const { return ceil_div(factor.lines, block_lines); }
};

template <class T>
__global__ void __launch_bounds__(block_lines* line_threads, 2)
    measure_kernel(Job<T> first, Job<T> second, GuardBuffers buffers) {
  constexpr int batch = batch_bytes / sizeof(T);
  __shared__ Norms shares[line_threads][block_lines];
  const bool in_first = blockIdx.x < first.blocks();
  const Job<T> job = in_first ? first : second;
  const Index first_line = (in_first ? blockIdx.x : blockIdx.x - first.blocks()) * block_lines;
  admit_next_kernel();

  // Lanes run along memory: along one line if it is k-contiguous, and else across lines.
  const auto me = static_cast<int>(threadIdx.x);
  const int own = job.factor.k_contiguous ? me / line_threads : me % block_lines;
  const int share = job.factor.k_contiguous ? me % line_threads : me / block_lines;
  const Index stride = line_threads * job.factor.k_stride();
  const T* next = &job.factor(first_line + own, share);
  Norms norms{};
  int left = first_line + own < job.factor.lines ? static_cast<int>(job.factor.depth) - share : 0;
  for (; left > 0; left -= batch * line_threads) {
    T values[batch];
#pragma unroll
    for (int b = 0; b < batch; ++b, next += stride) values[b] = b * line_threads < left ? *next : T{};
#pragma unroll
    for (const T& value : values) norms.add(convert<Wide<T>>(value));
  }
  shares[share][own] = norms;
  __syncthreads();
  if (me >= warpSize) return;

  norms = {};
  for (int i = 0; i < line_threads && me < block_lines; ++i) norms.add(shares[i][me]);
  const bool zero = norms.magnitudes == 0 && norms.squares == 0;  // Its products are exact at any scale.
  const bool in_range = norms.squares >= least_squares && norms.squares <= most_squares;
  const double inverse_norm = in_range ? rsqrt(norms.squares) : 1;
  if (me < block_lines && first_line + me < job.factor.lines) {
    const Index line = job.first_line + first_line + me;
    buffers.inverse_norms[line] = inverse_norm;
    if (buffers.weights != nullptr) {
      const double largest =
          __hiloint2double(static_cast<int>(max(norms.largest_re, norms.largest_im) + 1), 0);
      const double gain =
          in_range ? fmin(LineWeight::largest_byte / largest, double{std::numeric_limits<Real<T>>::max()})
                   : 0;
      const auto weight = static_cast<float>(gain / inverse_norm);
      buffers.weights[line] = {gain, weight / 2, weight};
    }
  }

  const float cosine =
      static_cast<float>(norms.magnitudes * inverse_norm) * rsqrtf(static_cast<float>(job.factor.depth));
  const auto angle = static_cast<unsigned>(acosf(fminf(cosine, 1)) * score_of_a_radian);
  const unsigned widest = warp_max(in_range ? angle : zero ? 0 : Guard::hopeless);
  const unsigned findings = across_warp(norms.findings(), [](unsigned x, unsigned y) { return x | y; });
  if (me != 0) return;
  atomicMax(&buffers.guard->worst_scores[job.side], widest);
  atomicOr(&buffers.guard->findings[job.side], findings);
}

}  // namespace

template <class T>
void measure_lines(const Gemm<T>& gemm, const GuardBuffers& buffers, StreamHandle stream) {
  const Job<T> a{gemm.a, 0, 0};
  const Job<T> b{gemm.b, 1, gemm.m()};
  launch(measure_kernel<T>, {a.blocks() + b.blocks(), block_lines * line_threads, stream}, b, a, buffers);
}

#define PODIUM_INSTANTIATE(T) template void measure_lines(const Gemm<T>&, const GuardBuffers&, StreamHandle);
PODIUM_FOR_OZAKI_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
