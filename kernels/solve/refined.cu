// A 64-bit system from 32-bit factors. Each round solves for the residual with those factors, and adds the
// correction in 64 bits. That converges if the condition number is well under 2^24; else the system is solved
// again in 64 bits. The host looks at each round's residual, and so waits for the card.
#include <optional>

#include "harness/core/registry.hpp"
#include "harness/device/graph.hpp"
#include "kernels/common/shuffle.cuh"
#include "kernels/common/transpose.cuh"
#include "kernels/gemm/gemm.hpp"
#include "kernels/solve/lu/elimination.hpp"

namespace podium {
namespace {

constexpr int refining_threads = 256;
/// Each round must at least halve the residual.
constexpr int most_rounds = 40;

/// The largest and the sum of some magnitudes.
struct Norms {
  double largest;
  double sum;
};

/// Thread 0 gets the block's.
__device__ Norms across_block(Norms own) {
  __shared__ Norms of_warps[refining_threads / 32];
  own = {across_warp(own.largest, [](double x, double y) { return fmax(x, y); }), warp_sum(own.sum)};
  __syncthreads();
  if (lane_index() == 0) of_warps[warp_index()] = own;
  __syncthreads();
  Norms all{};
  for (const Norms& part : of_warps) all = {fmax(all.largest, part.largest), all.sum + part.sum};
  return all;
}

/// A block rounds a row of A, and sums its magnitudes.
template <class T, class Short>
__global__ void __launch_bounds__(refining_threads)
    shorten_kernel(MatrixView<const T> a, MatrixView<Short> to, double* row_sums) {
  Norms own{};
#pragma unroll 4
  for (Index j = threadIdx.x; j < a.cols; j += refining_threads) {
    const T entry = a(blockIdx.x, j);
    to(blockIdx.x, j) = convert<Short>(entry);
    own.sum += pivot_size(entry);
  }
  const Norms all = across_block(own);
  if (threadIdx.x == 0) row_sums[blockIdx.x] = all.sum;
}

/// A block takes a right-hand side. Its excess is its residual over what is allowed: 4u·‖A‖‖x‖ in the ∞-norm,
/// and twice that in the 1-norm, with A's mean row sum for its norm.
template <class T>
__global__ void __launch_bounds__(refining_threads)
    excess_kernel(const double* row_sums, MatrixView<const T> x, MatrixView<const T> residual,
                  unsigned long long* worst_excess) {
  const auto sizes_of = [&](const auto& magnitude) {
    Norms own{};
#pragma unroll 8
    for (Index i = threadIdx.x; i < x.rows; i += refining_threads) {
      const double size = magnitude(i);
      own = {fmax(own.largest, size), own.sum + size};
    }
    return across_block(own);
  };
  const Norms of_a = sizes_of([&](Index i) { return row_sums[i]; });
  const Norms of_x = sizes_of([&](Index i) { return pivot_size(x(i, blockIdx.x)); });
  const Norms of_r = sizes_of([&](Index i) { return pivot_size(residual(i, blockIdx.x)); });
  if (threadIdx.x != 0 || of_r.sum == 0) return;
  const double excess = fmax(of_r.largest / of_x.largest / of_a.largest / 4,
                             of_r.sum / of_x.sum / (of_a.sum / static_cast<double>(x.rows)) / 8) /
                        unit_roundoff<T>;
  const bool finite = isfinite(of_a.sum + of_x.sum + of_r.sum);
  atomicMax(worst_excess, same_bits<unsigned long long>(finite ? excess : double{INFINITY}));
}

/// A source for `fill`.
template <class T, class Short>
struct Corrected {
  MatrixView<const T> x;
  MatrixView<const Short> correction;

  __device__ T operator()(Index i, Index j) const { return x(i, j) + convert<T>(correction(i, j)); }
};

template <class T>
class Refiner {
  using Short = std::conditional_t<is_complex<T>, Complex32, float>;

 public:
  /// Its plans hold addresses in the workspace, which may be empty to learn the size.
  Refiner(const Solve<T>& system, Workspace workspace)
      : system_(system),
        progress_(workspace.take<Progress>(1)),
        row_sums_(workspace.take<double>(system.n())),
        lu_{take<Short>(workspace, round_up(system.n(), 4)).block(0, 0, system.n(), system.n()),
            workspace.take<std::int32_t>(system.n()), system.info},
        correction_(take<Short>(workspace, system.b.cols)),
        x_(take<T>(workspace, system.b.cols)),
        residual_(take<T>(workspace, system.b.cols)),
        rest_(workspace),
        factorise_(replayed(plan_lu(lu_, {.look_ahead = card().arch == 90}))),
        substitute_(plan_substitution(lu_, correction_)),
        subtract_(plan_best_gemm(
            make_gemm<T>(system.a, Op::none, x_, Op::none, residual_, convert<T>(-1.0), convert<T>(1.0)),
            {.allow_emulation = false})) {}

  [[nodiscard]] std::size_t workspace_bytes() const {
    return rest_.used_bytes() +
           std::max({factorise_.workspace_bytes, substitute_.workspace_bytes, subtract_.workspace_bytes});
  }
  [[nodiscard]] const Route& route() const { return factorise_.route; }
  [[nodiscard]] bool lies_in(Workspace workspace) const { return workspace.take<Progress>(1) == progress_; }

  /// Returns the rounds that it took. If it gives up, A and B are as they were.
  std::optional<int> solve(StreamHandle stream) const {
    launch(shorten_kernel<T, Short>, {system_.n(), refining_threads, stream}, system_.a, lu_.a, row_sums_);
    factorise_.run(rest_, stream);
    if (fetch(system_.info, stream) != 0) return std::nullopt;

    check(cudaMemsetAsync(x_.data, 0, x_.rows * x_.ld * sizeof(T), stream));
    double last_excess = INFINITY;
    for (int round = 1; round <= most_rounds; ++round) {
      fill(correction_, Converted<Short, T>{round == 1 ? system_.b : residual_}, false, stream);
      substitute_.run(rest_, stream);
      fill(x_, Corrected<T, Short>{x_, correction_}, false, stream);
      fill(residual_, system_.b, false, stream);
      subtract_.run(rest_, stream);
      check(cudaMemsetAsync(progress_, 0, sizeof(Progress), stream));
      launch(excess_kernel<T>, {x_.cols, refining_threads, stream}, row_sums_, x_, residual_, progress_);

      const auto excess = same_bits<double>(fetch(progress_, stream));
      if (excess <= 1) {
        fill(system_.b, x_, false, stream);
        return round;
      }
      if (!(excess < last_excess / 2)) break;
      last_excess = excess;
    }
    return std::nullopt;
  }

 private:
  using Progress = unsigned long long;  ///< The bits of the worst excess.

  template <class E>
  MatrixView<E> take(Workspace& workspace, Index cols) const {
    return {workspace.take<E>(system_.n() * cols), system_.n(), cols, cols};
  }

  template <class Value>
  static Value fetch(const Value* on_card, StreamHandle stream) {
    Value value{};
    check(cudaMemcpyAsync(&value, on_card, sizeof value, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    return value;
  }

  Solve<T> system_;
  Progress* progress_;
  double* row_sums_;
  Lu<Short> lu_;
  MatrixView<Short> correction_;
  MatrixView<T> x_;
  MatrixView<T> residual_;
  Workspace rest_;
  Plan factorise_;
  Plan substitute_;
  Plan subtract_;
};

const Register<Variant> registration({
    .problem = "solve",
    .name = "refined",
    .summary = "32-bit factors and iterative refinement, or else 64-bit elimination",
    .rung = 12,
    .emulated = true,
    .planners = for_types(Types<double, Complex64>{},
                          []<class T>(const Call& call) { return plan_refined(solve_of<T>(call.operands)); }),
});

}  // namespace

template <class T>
Plan plan_refined(const Solve<T>& system) {
  const auto refiner = std::make_shared<Refiner<T>>(system, Workspace());
  const Plan fallback = replayed(plan_elimination(system, {.look_ahead = card().arch == 90}));
  const auto route = std::make_shared<Route>(refiner->route());
  const auto run = [=](Workspace workspace, StreamHandle stream) {
    if (!refiner->lies_in(workspace)) *refiner = Refiner<T>(system, workspace);
    const std::optional<int> rounds = refiner->solve(stream);
    if (!rounds) fallback.run(workspace, stream);
    *route = rounds ? refiner->route() : fallback.route;
    route->name = rounds ? "32-bit factors, " + std::to_string(*rounds) + " rounds"
                         : "64-bit factors, as refinement did not converge";
  };
  return {std::max(refiner->workspace_bytes(), fallback.workspace_bytes), run, *route,
          [route](Workspace /*workspace*/) { return *route; }};
}

template Plan plan_refined(const Solve<double>&);
template Plan plan_refined(const Solve<Complex64>&);

}  // namespace podium
