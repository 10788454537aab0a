// Turns f32 factors into pairs of f16. A block owns whole lines: it reads them once for their largest
// entries, and again, mostly from cache, to scale, split and score them.
#include <bit>

#include "harness/device/launch.cuh"
#include "kernels/common/tiles.cuh"
#include "kernels/gemm/split_f16/pieces.hpp"

namespace podium {
namespace {

constexpr int threads = 512;
constexpr int most_lines = 16;
constexpr int group = 8;  // Numbers that a thread takes together: four threads fill a packed row.
constexpr int batch = 2;  // Groups whose loads are in flight together.

template <class T>
struct Job {
  Factor<T> from;
  SplitFactor to;
  int block_lines;
  int side;          ///< 0 for A, 1 for B.
  Index first_line;  ///< In the guard's arrays.

  [[nodiscard]] Index blocks() const { return ceil_div(from.lines, block_lines); }
};

struct Group {
  float x[group];
};

/// Group `index` of a line. What lies beyond the line is zero.
template <class T>
__device__ __forceinline__ Group load_group(const T* line, Index stride, int depth, bool aligned, int index) {
  constexpr int elements = sizeof(Group) / sizeof(T);
  const int first = index * elements;
  Vector<T> halves[2];
  if (aligned && first + elements <= depth) {
    halves[0] = reinterpret_cast<const Vector<T>*>(line + first)[0];
    halves[1] = reinterpret_cast<const Vector<T>*>(line + first)[1];
  } else {
    const T* from = line + first * stride;
#pragma unroll
    for (int e = 0; e < elements; ++e, from += stride) {
      halves[e / Vector<T>::size].element[e % Vector<T>::size] = first + e < depth ? *from : T{};
    }
  }
  Group values;
  memcpy(&values, halves, sizeof values);
  return values;
}

__device__ __forceinline__ void store_group(const Group& values, Half* line, int index) {
  Vector<unsigned> high;
  Vector<unsigned> low;
  const auto bits = [](__half2_raw pair) { return same_bits<unsigned>(pair); };
#pragma unroll
  for (int e = 0; e < group / 2; ++e) {
    const __half2 rounded = __floats2half2_rn(values.x[2 * e], values.x[2 * e + 1]);
    const float2 kept = __half22float2(rounded);
    high.element[e] = bits(rounded);
    low.element[e] = bits(__floats2half2_rn(values.x[2 * e] - kept.x, values.x[2 * e + 1] - kept.y));
  }
  auto* const row = reinterpret_cast<uint4*>(line) + index / 4 * 8;
  row[index % 4] = same_bits<uint4>(high);
  row[index % 4 + 4] = same_bits<uint4>(low);
}

/// A complex B gives two lines: (re, −im), whose products are real parts, and (im, re).
template <class T>
__device__ __forceinline__ void store_lines(const Group& values, const Job<T>& job, Index line, int index) {
  if (is_complex<T> && job.side == 1) {
    Group conjugated;
    Group exchanged;
#pragma unroll
    for (int e = 0; e < group; ++e) {
      conjugated.x[e] = e % 2 == 0 ? values.x[e] : -values.x[e];
      exchanged.x[e] = values.x[e ^ 1];
    }
    store_group(conjugated, job.to.halves + 2 * line * job.to.ld, index);
    store_group(exchanged, job.to.halves + (2 * line + 1) * job.to.ld, index);
  } else {
    store_group(values, job.to.halves + line * job.to.ld, index);
  }
}

template <class T>
__global__ void __launch_bounds__(threads, 2)
    pack_kernel(Job<T> first_job, Job<T> second_job, Index first_blocks, GuardBuffers guarding) {
  __shared__ unsigned largest[most_lines];
  __shared__ unsigned scores[most_lines];
  __shared__ unsigned tiny_counts[most_lines];
  Guard* const guard = guarding.guard;
  const Job<T> job = blockIdx.x < first_blocks ? first_job : second_job;
  const Index block = blockIdx.x < first_blocks ? blockIdx.x : blockIdx.x - first_blocks;
  admit_next_kernel();

  // Lanes run along memory: along one line if it is k-contiguous, and else across lines, a quad of lanes to
  // each.
  const auto me = static_cast<int>(threadIdx.x);
  const int line_threads = threads / job.block_lines;
  const int own = job.from.k_contiguous ? me / line_threads : me / 4 % most_lines;
  const int first_group = job.from.k_contiguous ? me % line_threads : me / (4 * most_lines) * 4 + me % 4;
  const Index line = block * job.block_lines + own;
  const bool real_line = line < job.from.lines;
  const int groups = real_line ? static_cast<int>(job.to.ld / 2 / group) : 0;
  const bool aligned = job.from.k_contiguous && rows_are_aligned(job.from.data, job.from.ld);
  const auto load = [&](int index) {
    return load_group(&job.from(line, 0), job.from.k_stride(), static_cast<int>(job.from.depth), aligned,
                      index);
  };
  const auto gather = [&](unsigned* totals, unsigned value, auto combine, auto combine_atomically) {
    const int lanes = job.from.k_contiguous ? 32 : 4;
    for (int distance = 1; distance < lanes; distance *= 2)
      value = combine(value, __shfl_xor_sync(~0U, value, distance));
    if (me % lanes == 0) combine_atomically(&totals[own], value);
    __syncthreads();
    return totals[own];
  };
  if (me < most_lines) largest[me] = scores[me] = tiny_counts[me] = 0;
  __syncthreads();

  // Magnitudes compare as integers, with Inf and NaN above all.
  unsigned bits = 0;
  int index = first_group;
  for (; index < groups; index += batch * line_threads) {
    Group values[batch];
#pragma unroll
    for (int b = 0; b < batch; ++b) values[b] = load(index + b * line_threads);
#pragma unroll
    for (int e = 0; e < batch * group; ++e)
      bits = max(bits, same_bits<unsigned>(values[e / group].x[e % group]) & 0x7fffffffU);
  }
  bits = gather(
      largest, bits, [](unsigned x, unsigned y) { return max(x, y); },
      [](unsigned* to, unsigned x) { atomicMax(to, x); });
  const int exponent = bits == 0 ? 0 : static_cast<int>(bits >> 23U) - 127;
  const bool in_range = exponent >= lowest_exponent && exponent <= highest_exponent;
  const float scale = same_bits<float>((127 + 14 - exponent) << 23);

  // Backwards, since the end of the line is the part most likely to be in cache still.
  unsigned small = 0;
  unsigned tiny = 0;
  while ((index -= batch * line_threads) >= 0) {
    Group values[batch];
#pragma unroll
    for (int b = 0; b < batch; ++b) values[b] = load(index + b * line_threads);
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      if (index + b * line_threads >= groups) break;
#pragma unroll
      for (float& x : values[b].x) {
        const bool zero = x == 0;
        x *= scale;
        small += fabsf(x) < 0x1p8F ? 1 : 0;
        tiny += fabsf(x) < 0x1p-2F && !zero ? 1 : 0;
      }
      store_lines(values[b], job, line, index + b * line_threads);
    }
  }
  if (tiny > 0) atomicAdd(&tiny_counts[own], tiny);
  const unsigned score = gather(
      scores, 4 * small + tiny, [](unsigned x, unsigned y) { return x + y; },
      [](unsigned* to, unsigned x) { atomicAdd(to, x); });
  if (first_group != 0 || !real_line) return;
  if ((tiny_counts[own] > 0 || !in_range) && __ldcg(&guard->findings[0]) == 0)
    guard->findings[0] = Guard::inexact;
  if (guarding.weights != nullptr) {
    constexpr auto largest_byte = static_cast<float>(LineWeight::largest_byte);
    const float size = same_bits<float>(bits);
    const float doubt =
        largest_byte * largest_byte * sqrtf(static_cast<float>(tiny_counts[own])) / (2 * size * scale);
    guarding.inverse_norms[job.first_line + line] = scale;
    guarding.weights[job.first_line + line] =
        bits == 0 ? LineWeight{} : LineWeight{largest_byte / size, doubt, 1};
  }

  // The padding was counted as small. A line of zeros has exact products, and needs no score.
  const auto padding = static_cast<unsigned>(job.to.ld / 2 - job.from.depth * SplitBuffers<T>::parts);
  if (bits != 0) atomicMax(&guard->worst_scores[job.side], in_range ? score - 4 * padding : Guard::hopeless);
  const Index copies = job.to.lines / job.from.lines;
  for (Index copy = 0; copy < copies; ++copy)
    job.to.scales[copies * line + copy] = same_bits<float>((127 - 14 + exponent) << 23);
}

template <class T>
Job<T> make_job(const Factor<T>& from, const SplitFactor& to, int side, Index first_line) {
  const auto batches = static_cast<unsigned>(std::clamp<Index>(to.ld / 2 / group / (2 * batch), 32, threads));
  return {from, to, from.k_contiguous ? threads / static_cast<int>(std::bit_floor(batches)) : most_lines,
          side, first_line};
}

}  // namespace

template <class T>
void pack_split(const Gemm<T>& gemm, const SplitBuffers<T>& buffers, const GuardBuffers& guarding,
                StreamHandle stream) {
  Job<T> first = make_job(gemm.a, buffers.a, 0, 0);
  Job<T> second = make_job(gemm.b, buffers.b, 1, gemm.m());
  if (second.block_lines > first.block_lines) std::swap(first, second);  // The longer blocks start first.
  launch(pack_kernel<T>, {first.blocks() + second.blocks(), threads, stream}, first, second, first.blocks(),
         guarding);
}

template void pack_split(const Gemm<float>&, const SplitBuffers<float>&, const GuardBuffers&, StreamHandle);
template void pack_split(const Gemm<Complex32>&, const SplitBuffers<Complex32>&, const GuardBuffers&,
                         StreamHandle);

}  // namespace podium
