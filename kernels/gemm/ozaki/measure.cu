// The guard's pass over the factors. Sums are taken in a fixed order, so that a line gets the same scale, and
// the product the same bits, in every run.
#include "harness/device/launch.cuh"
#include "kernels/gemm/ozaki/pieces.hpp"

namespace podium {
namespace {

constexpr int block_lines = 16;
constexpr int line_threads = 32;
constexpr int batch_bytes = 64;  // A thread's loads that are in flight together.

// Between these sums of squares, none that matters underflows and the product of two scales is normal.
constexpr double least_squares = 0x1p-900;
constexpr double most_squares = 0x1p900;

struct Norms {
  double magnitudes;
  double squares;

  __device__ __forceinline__ void add(double x) {
    magnitudes += fabs(x);
    squares = fma(x, x, squares);
  }

  /// Takes a lower bound of the modulus, which is within 8% of it.
  __device__ __forceinline__ void add(Complex64 x) {
    magnitudes += fmax(fmax(fabs(x.re), fabs(x.im)), (fabs(x.re) + fabs(x.im)) * 0.707);
    squares = fma(x.re, x.re, fma(x.im, x.im, squares));
  }
};

template <class T>
struct Job {
  Factor<T> factor;
  double* inverse_norms;
  float* widest_angle;

  [[nodiscard]] PODIUM_HD Index blocks() const { return ceil_div(factor.lines, block_lines); }
};

template <class T>
__global__ void __launch_bounds__(block_lines* line_threads, 2) measure_kernel(Job<T> first, Job<T> second) {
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
    for (const T& value : values) norms.add(value);
  }
  shares[share][own] = norms;
  __syncthreads();
  if (me >= warpSize) return;

  norms = {};
  for (int i = 0; i < line_threads && me < block_lines; ++i)
    norms = {norms.magnitudes + shares[i][me].magnitudes, norms.squares + shares[i][me].squares};
  const bool zero = norms.magnitudes == 0 && norms.squares == 0;  // Its products are exact at any scale.
  const bool in_range = norms.squares >= least_squares && norms.squares <= most_squares;
  const double inverse_norm = in_range ? rsqrt(norms.squares) : 1;
  if (me < block_lines && first_line + me < job.factor.lines)
    job.inverse_norms[first_line + me] = inverse_norm;

  // Angles are not negative, so they compare as their bits do.
  const float cosine =
      static_cast<float>(norms.magnitudes * inverse_norm) * rsqrtf(static_cast<float>(job.factor.depth));
  const float angle = in_range ? acosf(fminf(cosine, 1)) : zero ? 0 : OzakiGuard::hopeless;
  unsigned widest = __float_as_uint(angle);
  for (int distance = 1; distance < block_lines; distance *= 2)
    widest = max(widest, __shfl_xor_sync(~0U, widest, distance));
  if (me == 0) atomicMax(reinterpret_cast<unsigned*>(job.widest_angle), widest);
}

}  // namespace

template <class T>
void measure_lines(const Gemm<T>& gemm, double* a_inverse_norms, double* b_inverse_norms, OzakiGuard* guard,
                   StreamHandle stream) {
  const Job<T> a{gemm.a, a_inverse_norms, &guard->widest_angles[0]};
  const Job<T> b{gemm.b, b_inverse_norms, &guard->widest_angles[1]};
  launch(measure_kernel<T>, {a.blocks() + b.blocks(), block_lines * line_threads, stream}, b, a);
}

template void measure_lines(const Gemm<double>&, double*, double*, OzakiGuard*, StreamHandle);
template void measure_lines(const Gemm<Complex64>&, double*, double*, OzakiGuard*, StreamHandle);

}  // namespace podium
