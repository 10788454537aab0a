// Batches of f32 products from three f16 ones. A member is too small to pay for a pass that packs it, so a
// block splits its tiles between the loads and the tensor cores. Each step's tile of a factor has one scale.
// The low halves are scaled up, and their products summed apart, so an entry keeps its 23 bits down to 2^-27
// of that tile's largest. A warp whose sums could feel a smaller one, or that meets Inf or NaN, redoes them
// on CUDA cores.
#include "kernels/gemm/split_f16/pieces.hpp"
#include "kernels/gemm/wgmma/instruction.cuh"
#include "kernels/gemm/wgmma/store.cuh"

namespace podium {
namespace {

constexpr int fused_threads = 256;
constexpr int half_tile_bytes = fused_lines * row_bytes;
constexpr int fused_stage_bytes = 4 * half_tile_bytes;
constexpr int fused_shared_bytes = 2 * fused_stage_bytes + fused_threads / 32 * float_staging_bytes;
constexpr float low_gain = 0x1p11F;

/// This thread's share of a factor's tile for one step, on its way to shared memory.
template <bool k_contiguous>
class TileShare {
 public:
  __device__ __forceinline__ void load(const Factor<float>& factor, int first_line, int first_p) {
    const MatrixView<const float> stored = factor.stored();
    const int top = (k_contiguous ? first_line : first_p) + row();
    const int left = (k_contiguous ? first_p : first_line) + 4 * quad();
    const int height = static_cast<int>(stored.rows) - top;
    const int width = static_cast<int>(stored.cols) - left;
    const float* next = &stored(top, left);
    const bool whole = width >= 4 && rows_are_aligned(stored.data, stored.ld);
    if (whole) {
#pragma unroll
      for (int i = 0; i < quads; ++i, next += apart * stored.ld)
        values_[i] = i * apart < height ? *reinterpret_cast<const Vector<float>*>(next) : Vector<float>{};
    } else {
#pragma unroll
      for (int i = 0; i < quads; ++i, next += apart * stored.ld) {
#pragma unroll
        for (int e = 0; e < 4; ++e) values_[i].element[e] = i * apart < height && e < width ? next[e] : 0;
      }
    }
  }

  /// A thread asks for 128 bytes of the tile to be brought into L2.
  static __device__ __forceinline__ void prefetch(const Factor<float>& factor, int first_line, int first_p) {
    constexpr int pieces = across / 8;
    const MatrixView<const float> stored = factor.stored();
    const int i = (k_contiguous ? first_line : first_p) + static_cast<int>(threadIdx.x) / pieces;
    const int j = (k_contiguous ? first_p : first_line) + static_cast<int>(threadIdx.x) % pieces * 32;
    if (i < stored.rows && j < stored.cols) prefetch_to_l2(&stored(i, j));
  }

  /// Magnitudes compare as their bits do, with Inf and NaN above all. Here those are doubled, which drops the
  /// sign.
  __device__ __forceinline__ unsigned measure() {
    unsigned largest = 0;
    below_least_ = ~0U;
#pragma unroll
    for (int e = 0; e < 4 * quads; ++e) {
      const unsigned bits = 2 * same_bits<unsigned>(values_[e / 4].element[e % 4]);
      largest = max(largest, bits);
      below_least_ = min(below_least_, bits - 1);
    }
    return warp_max(largest);
  }

  /// Returns whether an entry lost bits.
  __device__ __forceinline__ bool store(int exponent, unsigned char* high) const {
    const auto scale = same_bits<float>((127 + 14 - exponent) << 23);
    high += quad() / 16 * 64 * row_bytes + row() * row_bytes + (quad() % 16 / 2 ^ row() % 8) * 16 +
            quad() % 2 * 8;
#pragma unroll
    for (int i = 0; i < quads; ++i, high += apart * row_bytes) {
      __half2 halves[2][2];
#pragma unroll
      for (int pair = 0; pair < 2; ++pair) {
        const float x = values_[i].element[2 * pair] * scale;
        const float y = values_[i].element[2 * pair + 1] * scale;
        halves[0][pair] = __floats2half2_rn(x, y);
        const float2 kept = __half22float2(halves[0][pair]);
        halves[1][pair] = __floats2half2_rn((x - kept.x) * low_gain, (y - kept.y) * low_gain);
      }
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        *reinterpret_cast<uint2*>(high + half * half_tile_bytes) = {
            same_bits<unsigned>(__half2_raw(halves[half][0])),
            same_bits<unsigned>(__half2_raw(halves[half][1]))};
      }
    }
    return static_cast<int>(below_least_ >> 24U) - 127 < exponent - 27;
  }

 private:
  static constexpr int across = (k_contiguous ? fused_depth : fused_lines) / 4;
  static constexpr int apart = fused_threads / across;
  static constexpr int quads = fused_lines * fused_depth / 4 / fused_threads;

  static __device__ __forceinline__ int row() { return static_cast<int>(threadIdx.x) / across; }
  static __device__ __forceinline__ int quad() { return static_cast<int>(threadIdx.x) % across; }

  Vector<float> values_[quads];
  unsigned below_least_;  ///< Of the entries that are not zero.
};

/// The warp's 16 rows, in the layout of wgmma's sums.
__device__ __forceinline__ void multiply_natively(float (&sums)[64], const Gemm<float>& gemm, int top,
                                                  int left) {
  const int row = top + PlainPairs::lane_row();
  const float* const rows[2] = {&gemm.a(min(Index{row}, gemm.m() - 1), 0),
                                &gemm.a(min(Index{row} + 8, gemm.m() - 1), 0)};
  const int cols_left = static_cast<int>(gemm.n()) - left - PlainPairs::lane_col();
#pragma unroll
  for (float& sum : sums) sum = 0;
#pragma unroll 1
  for (Index p = 0; p < gemm.k(); ++p) {
    const float a[2] = {rows[0][p * gemm.a.k_stride()], rows[1][p * gemm.a.k_stride()]};
    const float* const first = &gemm.b(left + PlainPairs::lane_col(), p);
#pragma unroll
    for (int c = 0; c < 32; ++c) {
      const int col = c / 2 * 8 + c % 2;
      const float b = col < cols_left ? first[col * gemm.b.line_stride()] : 0;
      sums[c / 2 * 4 + c % 2] += a[0] * b;
      sums[c / 2 * 4 + 2 + c % 2] += a[1] * b;
    }
  }
}

template <bool a_k_contiguous, bool b_k_contiguous>
__global__ void __launch_bounds__(fused_threads, 1)
    split_batch_kernel(const __grid_constant__ Batch<Gemm<float>> batch,
                       const __grid_constant__ TileOrder order) {
  extern __shared__ __align__(1024) unsigned char shared[];
  __shared__ unsigned largest[2][fused_threads / 32];
  const auto member = [&](const TilePosition& at) {
    Gemm<float> gemm = batch[at.part];
    gemm.a.k_contiguous = a_k_contiguous;
    gemm.b.k_contiguous = b_k_contiguous;
    return gemm;
  };
  TileShare<a_k_contiguous> a;
  TileShare<b_k_contiguous> b;

  // Splitting runs one step ahead of the products, loads two, and prefetches three. The two factors take
  // turns, so that one's loads are under way while the other is split.
  unsigned loaded_tile = blockIdx.x;
  int loaded_p = 0;
  TilePosition loaded_at = order.at(static_cast<int>(loaded_tile));
  const auto load = [&](auto& share, int side) {
    const Gemm<float> gemm = member(loaded_at);
    if (loaded_tile < order.count)
      share.load(side == 0 ? gemm.a : gemm.b, (side == 0 ? loaded_at.row : loaded_at.col) * fused_lines,
                 loaded_p);
    if (side == 0) return;
    loaded_p += fused_depth;
    if (loaded_p >= gemm.k()) {
      loaded_p = 0;
      loaded_tile += gridDim.x;
      loaded_at = order.at(static_cast<int>(loaded_tile));
    }
    if (loaded_tile >= order.count) return;
    a.prefetch(member(loaded_at).a, loaded_at.row * fused_lines, loaded_p);
    b.prefetch(member(loaded_at).b, loaded_at.col * fused_lines, loaded_p);
  };
  int stage = 0;
  int exponents[2];
  bool lost = false;
  const auto split = [&](auto& share, int side) {
    const unsigned own = share.measure();
    if (lane_index() == 0) largest[side][warp_index()] = own;
    __syncthreads();
    const unsigned bits = warp_max(largest[side][lane_index() % (fused_threads / 32)]);
    exponents[side] = bits == 0 ? 0 : static_cast<int>(bits >> 24U) - 127;
    lost |= share.store(exponents[side], shared + stage * fused_stage_bytes + side * 2 * half_tile_bytes);
    // The fence waits for all loads, so it comes before these.
    if (side == 1) fence_async_proxy();
    load(share, side);
  };
  load(a, 0);
  load(b, 1);
  split(a, 0);
  split(b, 1);

  const int a_offset = from_lane(warp_index() / 4, 0) * 64 * row_bytes;
#pragma unroll 1
  for (unsigned tile = blockIdx.x; tile < order.count; tile += gridDim.x) {
    float sums[64] = {};
    float doubt = 0;  // The largest scale of a step that lost bits.
#pragma unroll 1
    for (int first_p = 0; first_p < batch.first.k(); first_p += fused_depth) {
      const auto unscale = same_bits<float>((127 - 28 + exponents[0] + exponents[1]) << 23);
      if (min(exponents[0], exponents[1]) < lowest_exponent ||
          max(exponents[0], exponents[1]) > highest_exponent)
        doubt = INFINITY;
      if (__syncthreads_or(lost) != 0) doubt = fmaxf(doubt, unscale);
      lost = false;
      const TileDescriptor<a_k_contiguous> a_high(shared + stage * fused_stage_bytes + a_offset);
      const TileDescriptor<b_k_contiguous> b_high(shared + stage * fused_stage_bytes + 2 * half_tile_bytes);
      stage ^= 1;

      // The tensor core truncates as it adds, so it sums only this step.
      float fresh[64];
      const auto multiply = [&](int a_half, int b_half, bool adds) {
#pragma unroll
        for (int slice = 0; slice < 4; ++slice) {
          wgmma<Half, a_k_contiguous, b_k_contiguous>(fresh, a_high.at(slice, a_half * fused_lines),
                                                      b_high.at(slice, b_half * fused_lines),
                                                      adds || slice > 0);
        }
      };
      const auto add_up = [&](float factor) {
        wgmma_wait<0>();
        pin_registers(fresh);
#pragma unroll
        for (int i = 0; i < 64; ++i) sums[i] += factor * fresh[i];
        pin_registers(sums);
      };
      begin_sums(fresh);
      wgmma_fence();
      multiply(1, 0, false);
      multiply(0, 1, true);
      wgmma_commit();
      split(a, 0);
      add_up(unscale / low_gain);
      wgmma_fence();
      multiply(0, 0, false);
      wgmma_commit();
      split(b, 1);
      add_up(unscale);
    }

    // A lost entry costs a product up to 2^-21 of the scale, and k of those about √k times that.
    const TilePosition at = order.at(static_cast<int>(tile));
    const Gemm<float> gemm = member(at);
    const int top = at.row * fused_lines + warp_index() * 16;
    const int left = at.col * fused_lines;
    if (doubt > 0) {
      const float least_safe = 8 * sqrtf(static_cast<float>(gemm.k())) * doubt;
      const auto rows_left = static_cast<int>(gemm.m()) - top - PlainPairs::lane_row();
      const auto cols_left = static_cast<int>(gemm.n()) - left - PlainPairs::lane_col();
      bool unsafe = false;
#pragma unroll
      for (int i = 0; i < 64; ++i)
        unsafe |= !(fabsf(sums[i]) > least_safe) && PlainPairs::row(i / 2) < rows_left &&
                  PlainPairs::col(i / 2) + i % 2 < cols_left;
      if (__any_sync(all_lanes, unsafe)) multiply_natively(sums, gemm, top, left);
    }
    store_floats<PlainPairs>(sums, FloatOutput<float>{gemm.c, gemm.alpha, gemm.beta},
                             shared + 2 * fused_stage_bytes + warp_index() * float_staging_bytes, top, left);
  }
}

}  // namespace

void multiply_split_batch(const Batch<Gemm<float>>& batch, StreamHandle stream) {
  const TileOrder order(ceil_div(batch.first.m(), fused_lines), ceil_div(batch.first.n(), fused_lines),
                        static_cast<int>(batch.count));
  with_layouts(batch.first, [&](auto a, auto b) {
    launch(split_batch_kernel<a, b>,
           {std::min<Index>(order.count, card().multiprocessors), fused_threads, stream, fused_shared_bytes},
           batch, order);
  });
}

}  // namespace podium
