// The magnitudes of both factors are rounded down to bytes and multiplied on the int8 tensor cores, which
// gives each element a lower bound of its Σ|a||b|. Those that fall short go on a list. The list's order
// differs from run to run, but neither its content nor a repair does.
#include "kernels/gemm/guard/survey.hpp"

#include "kernels/common/shuffle.cuh"
#include "kernels/gemm/planes/entries.cuh"

namespace podium {
namespace {

constexpr int survey_threads = 256;
constexpr int tally_rows = 32;
template <class T>
constexpr int repair_batch = 64 / sizeof(T);

template <class T>
__global__ void __launch_bounds__(packing_threads<T>)
    magnitudes_kernel(PackingJob<T> a, PackingJob<T> b, GuardBuffers buffers,
                      const __grid_constant__ GuardRules rules) {
  await_previous_kernel();
  admit_next_kernel();
  if (!buffers.guard->wants_survey(rules)) return;
  if (grid_thread() == 0) {
    buffers.guard->surveyed = 1;
    buffers.guard->most_repairs = buffers.most_repairs;
  }
#pragma unroll 1
  for (Index block = blockIdx.x; block < a.blocks() + b.blocks(); block += gridDim.x) {
    with_entries(a, b, block,
                 [&](const T(&values)[packed_entries], Index line, std::uint8_t* to, Index /*plane_bytes*/) {
                   const auto gain = static_cast<Real<T>>(buffers.weights[line].gain);
                   store_bytes(to, [&](int e) {
                     return min(static_cast<unsigned>(least_modulus(values[e]) * gain), 255U);
                   });
                 });
  }
}

/// Puts each lane's element on the list of its highest unsafe level, if that is open. Returns the lowest
/// level that still is.
__device__ __noinline__ int list_doubts(const GuardBuffers& buffers, const GuardRules& rules, int open_level,
                                        Position at, float bound, float need) {
  unsigned listed = 0;
  for (int level = rules.last_level; level >= open_level; --level) {
    const unsigned unsafe = __ballot_sync(all_lanes, bound < need * rules.needs[level]) & ~listed;
    if (unsafe == 0) continue;
    listed |= unsafe;
    const unsigned first =
        from_lane(lane_index() == 0 ? atomicAdd(&buffers.guard->doubts[level], __popc(unsafe)) : 0, 0);
    if (first + __popc(unsafe) > buffers.most_repairs) return level + 1;
    const unsigned own = 1U << lane_index();
    if ((unsafe & own) != 0)
      buffers.doubts[level * Index{buffers.most_repairs} + first + __popc(unsafe & (own - 1))] = at;
  }
  return open_level;
}

/// A warp takes some rows of 128 columns.
__global__ void __launch_bounds__(survey_threads)
    tally_kernel(const __grid_constant__ GuardBuffers buffers, const __grid_constant__ GuardRules rules) {
  constexpr int batch = 8;
  await_previous_kernel();
  admit_next_kernel();
  if (buffers.guard->surveyed == 0) return;
  const ProductPlanes& bounds = buffers.bounds;
  const Index bands = ceil_div(bounds.rows, tally_rows);
  const Index items = bands * (bounds.ld() / ProductPlanes::group);
  const unsigned* const counts = buffers.guard->doubts.data();
#pragma unroll 1
  for (Index item = grid_thread() / 32; item < items; item += grid_threads() / 32) {
    const Index left = item / bands * ProductPlanes::group;
    const Index top = item % bands * tally_rows;
    LineWeight of_cols[4];
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      const Index j = left + lane_index() + 32 * e;
      of_cols[e] = j < bounds.cols ? buffers.weights[bounds.rows + j] : LineWeight{};
    }
    const LineWeight of_row =
        top + lane_index() < bounds.rows ? buffers.weights[top + lane_index()] : LineWeight{};

    // A level whose list is full is lost, and so are those below it.
    int open_level = rules.first_level;
#pragma unroll
    for (int level = 0; level < most_levels; ++level) {
      if (__ldcv(counts + level) > buffers.most_repairs) open_level = level + 1;
    }
    open_level = from_lane(open_level, 0);
    if (open_level > rules.last_level) return;
    float open_need = rules.needs[open_level];

#pragma unroll 1
    for (int first = 0; first < tally_rows; first += batch) {
      unsigned words[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        words[i] = *reinterpret_cast<const unsigned*>(bounds.data +
                                                      min(top + first + i, bounds.rows - 1) * bounds.ld() +
                                                      left + ProductPlanes::word_offset(lane_index()));
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const float doubt = from_lane(of_row.doubt, first + i);
        const float weight = from_lane(of_row.weight, first + i);
#pragma unroll
        for (int e = 0; e < 4; ++e) {
          const float bound = decode_magnitude(words[i] >> (8 * e) & 0xffU);
          const float need = doubt * of_cols[e].weight + weight * of_cols[e].doubt;
          if (!__any_sync(all_lanes, bound < need * open_need)) continue;
          const Position at{static_cast<int>(top + first + i),
                            static_cast<int>(left + lane_index() + 32 * e)};
          open_level = list_doubts(buffers, rules, open_level, at, bound, need);
          if (open_level > rules.last_level) return;
          open_need = rules.needs[open_level];
        }
      }
    }
  }
}

__device__ __forceinline__ double rounded(double x, double scale, double unscale) {
  return rint(x * scale) * unscale;
}
__device__ __forceinline__ Complex64 rounded(Complex64 x, double scale, double unscale) {
  return {rounded(x.re, scale, unscale), rounded(x.im, scale, unscale)};
}

/// A second look at a doubted element, as bytes miss the many small entries that can make up a sum. It reads
/// the second line, which may lie across the rows, only where the first has such an entry or a larger one.
template <class T>
__device__ bool reaches(const Factor<T>& x, Index i, double x_gain, const Factor<T>& y, Index j,
                        double y_gain, float need) {
  constexpr float least_worth_reading = 1.0F / 64;
  const auto size = [](T entry, double gain) {
    return static_cast<float>(least_modulus(entry) * static_cast<Real<T>>(gain));
  };
  float sum = 0;
#pragma unroll 1
  for (Index first = 0; first < x.depth; first += 32 * repair_batch<T>) {
    float sizes[repair_batch<T>];
    T others[repair_batch<T>];
#pragma unroll
    for (int e = 0; e < repair_batch<T>; ++e) {
      const Index p = first + 32 * e + lane_index();
      sizes[e] = size(p < x.depth ? x(i, p) : T{}, x_gain);
    }
#pragma unroll
    for (int e = 0; e < repair_batch<T>; ++e)
      others[e] = sizes[e] >= least_worth_reading ? y(j, first + 32 * e + lane_index()) : T{};
#pragma unroll
    for (int e = 0; e < repair_batch<T>; ++e) sum += sizes[e] * size(others[e], y_gain);
    if (warp_sum(sum) >= need) return true;
  }
  return false;
}

/// A warp takes an element. No entry grows to more than twice its size by rounding, so neither the emulated
/// sum nor this correction is large beside Σ|a||b|.
template <class T>
__global__ void __launch_bounds__(survey_threads)
    repair_kernel(Gemm<T> gemm, GuardBuffers buffers, const __grid_constant__ GuardRules rules) {
  using W = Wide<T>;
  constexpr int batch = repair_batch<T>;
  await_previous_kernel();
  admit_next_kernel();
  const int taken = buffers.guard->level(rules);
  if (buffers.guard->surveyed == 0 || taken == no_level) return;
  const double limit = rules.norm_limits[taken];
  for (int level = taken; level <= rules.last_level; ++level) {
#pragma unroll 1
    for (Index place = warp_index() * gridDim.x + blockIdx.x; place < buffers.guard->doubts[level];
         place += grid_threads() / 32) {
      const auto [i, j] = buffers.doubts[level * Index{buffers.most_repairs} + place];
      const LineWeight row = buffers.weights[i];
      const LineWeight col = buffers.weights[gemm.m() + j];
      const float need = (row.doubt * col.weight + row.weight * col.doubt) * rules.needs[taken];
      const bool a_first = gemm.a.k_contiguous;
      if (reaches(a_first ? gemm.a : gemm.b, a_first ? i : j, a_first ? row.gain : col.gain,
                  a_first ? gemm.b : gemm.a, a_first ? j : i, a_first ? col.gain : row.gain, need))
        continue;
      if (lane_index() == 0) atomicAdd(&buffers.guard->repaired, 1);

      const double of_a = buffers.inverse_norms[i];
      const double of_b = buffers.inverse_norms[gemm.m() + j];
      W sum{};
#pragma unroll 1
      for (Index first = lane_index(); first < gemm.k(); first += 32 * batch) {
        T entries[batch][2];
#pragma unroll
        for (int e = 0; e < batch; ++e) {
          const Index p = first + 32 * e;
          entries[e][0] = p < gemm.k() ? gemm.a(i, p) : T{};
          entries[e][1] = p < gemm.k() ? gemm.b(j, p) : T{};
        }
#pragma unroll
        for (const auto& pair : entries) {
          const auto a = convert<W>(pair[0]);
          const auto b = convert<W>(pair[1]);
          const W used_a = rounded(a, scale_of(of_a, limit), unscale_of(of_a, limit));
          const W used_b = rounded(b, scale_of(of_b, limit), unscale_of(of_b, limit));
          sum = multiply_add(a - used_a, b, multiply_add(used_a, b - used_b, sum));
        }
      }
      sum = warp_sum(sum);
      if (lane_index() == 0)
        gemm.c(i, j) = convert<T>(multiply_add(convert<W>(gemm.alpha), sum, convert<W>(gemm.c(i, j))));
    }
  }
}

/// Few blocks, so that a launch with nothing to do is soon over.
Launch striding(Index blocks, unsigned threads, int resident, StreamHandle stream) {
  return {.blocks = std::min(blocks, Index{card().multiprocessors} * resident),
          .threads = threads,
          .stream = stream,
          .early = true};
}

}  // namespace

GuardBuffers::GuardBuffers(Index m, Index n, Index k, bool surveys, Workspace& workspace)
    : guard(workspace.take<Guard>(1)), inverse_norms(workspace.take<double>(m + n)) {
  if (!surveys) return;
  // A repair takes as long as some hundreds of elements of a native product.
  constexpr Index elements_for_a_repair = 2048;
  most_repairs = std::clamp<Index>(m * n / elements_for_a_repair, 256, 1 << 24);
  weights = workspace.take<LineWeight>(m + n);
  magnitudes = {FactorPlanes::carve(m, k, 1, workspace), FactorPlanes::carve(n, k, 1, workspace)};
  bounds = ProductPlanes::carve(m, n, 1, workspace);
  doubts = workspace.take<Position>(Index{most_levels} * most_repairs);
}

template <class T>
double survey_clocks(const Gemm<T>& gemm, const RatedCard& card) {
  constexpr double share_of_bandwidth = 0.83;
  const auto m = static_cast<double>(gemm.m());
  const auto n = static_cast<double>(gemm.n());
  const double bytes = (m + n) * static_cast<double>(gemm.k()) * (sizeof(T) + 1) + m * n;
  return bytes / (share_of_bandwidth * card.bytes) +
         plane_product_clocks(gemm.m(), gemm.n(), gemm.k(), 1, card);
}

template <class T>
bool takes_survey(const Gemm<T>& gemm, const GemmOptions& options, const RatedCard& card,
                  double emulated_clocks, double native_clocks) {
  constexpr double empty_launch_clocks = 8000;
  if (options.survey != Survey::if_cheap) return options.survey != Survey::never;
  return !options.normwise && empty_launch_clocks <= 0.02 * emulated_clocks &&
         survey_clocks(gemm, card) <= 0.1 * native_clocks;
}

template <class T>
void survey(const Gemm<T>& gemm, const GuardBuffers& buffers, const GuardRules& rules, bool by_wgmma,
            StreamHandle stream) {
  if (buffers.most_repairs == 0) return;
  const PackingJob<T> a(gemm.a, buffers.magnitudes[0], 0);
  const PackingJob<T> b(gemm.b, buffers.magnitudes[1], gemm.m());
  launch(magnitudes_kernel<T>,
         striding(a.blocks() + b.blocks(), packing_threads<T>, 1024 / packing_threads<T>, stream), a, b,
         buffers, rules);
  multiply_planes(
      {.factors = buffers.magnitudes, .product = buffers.bounds, .planes = &buffers.guard->surveyed},
      by_wgmma, 0, stream);
  const Index warps = ceil_div(gemm.m(), tally_rows) * ceil_div(gemm.n(), ProductPlanes::group);
  launch(tally_kernel, striding(ceil_div(32 * warps, survey_threads), survey_threads, 4, stream), buffers,
         rules);
}

template <class T>
void repair(const Gemm<T>& gemm, const GuardBuffers& buffers, const GuardRules& rules, StreamHandle stream) {
  launch(repair_kernel<T>, striding(buffers.most_repairs, survey_threads, 4, stream), gemm, buffers, rules);
}

Guard read_guard(Workspace workspace) {
  Guard guard{};
  check(cudaMemcpy(&guard, workspace.take<Guard>(1), sizeof guard, cudaMemcpyDeviceToHost));
  return guard;
}

#define PODIUM_INSTANTIATE(T)                                                                       \
  template double survey_clocks(const Gemm<T>&, const RatedCard&);                                  \
  template bool takes_survey(const Gemm<T>&, const GemmOptions&, const RatedCard&, double, double); \
  template void survey(const Gemm<T>&, const GuardBuffers&, const GuardRules&, bool, StreamHandle); \
  template void repair(const Gemm<T>&, const GuardBuffers&, const GuardRules&, StreamHandle);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
