// Thin factors of a long 32-bit matrix, from the SVD of its Gram matrix in 64 bits. The long side then costs
// two products. Squaring leaves the values accurate enough, and the long vectors too up to a condition number
// of 2^12. Beyond that the bidiagonal route takes over. The host decides, and so waits for the card.
#include <optional>

#include "harness/core/registry.hpp"
#include "harness/device/graph.hpp"
#include "kernels/common/transpose.cuh"
#include "kernels/gemm/gemm.hpp"
#include "kernels/svd/bidiagonal/pieces.hpp"

namespace podium {
namespace {

constexpr double largest_condition = 0x1p12;

template <class T>
__global__ void roots_kernel(const double* squares, const std::int32_t* of_gram, Svd<T> svd) {
  const Index i = grid_thread();
  if (i >= svd.shorter()) return;
  svd.s[i] = static_cast<float>(sqrt(squares[i]));
  if (i > 0) return;
  const bool parts_vectors =
      squares[svd.shorter() - 1] * (largest_condition * largest_condition) > squares[0];
  *svd.info = *of_gram != 0 || !isfinite(svd.s[0]) || (svd.vh.rows > 0 && !parts_vectors) ? 1 : 0;
}

/// A source for `fill`: the conjugated rows of V^H, over their singular values.
template <class W>
struct Shrunk {
  MatrixView<const W> vh;
  const double* squares;

  __device__ W operator()(Index i, Index j) const { return scaled(conjugate(vh(i, j)), rsqrt(squares[i])); }
};

/// M is A in 64 bits, transposed if A is wide.
template <class T>
struct GramStages {
  using W = Wide<T>;

  GramStages(const Svd<T>& given, Workspace& workspace)
      : svd(given),
        vectors(svd.vh.rows > 0 ? svd.shorter() : 0),
        m(take_matrix<W>(workspace, svd.longer(), svd.shorter())),
        spare(take_matrix<W>(workspace, is_complex<T> || vectors > 0 ? svd.longer() : 0, svd.shorter())),
        gram(take_matrix<W>(workspace, svd.shorter(), svd.shorter())),
        inner{gram, workspace.take<double>(svd.shorter()), take_matrix<W>(workspace, vectors, vectors),
              take_matrix<W>(workspace, vectors, svd.shorter()), workspace.take<std::int32_t>(1)},
        plans{plan_best_gemm(make_gemm<W>(is_complex<T> ? spare : m, Op::transpose, m, Op::none, gram),
                             {.allow_emulation = false}),
              plan_best_svd(inner, {.allow_emulation = false}),
              plan_best_gemm(make_gemm<W>(m, Op::none, gram, Op::transpose, spare),
                             {.allow_emulation = false})},
        rest(workspace) {}

  void run(StreamHandle stream) const {
    const bool wide = svd.m() < svd.n();
    fill(m, Converted<W, T>{svd.a}, wide, stream);
    if (is_complex<T>) fill(spare, Converted<W, T>{svd.a, true}, wide, stream);
    plans[0].run(rest, stream);
    plans[1].run(rest, stream);
    constexpr int threads = 256;
    launch(roots_kernel<T>, {ceil_div(svd.shorter(), threads), threads, stream}, inner.s, inner.info, svd);
    if (vectors == 0) return;

    fill(gram, Shrunk<W>{inner.vh, inner.s}, false, stream);
    plans[2].run(rest, stream);
    fill(wide ? svd.vh : svd.u, Converted<T, W>{spare}, wide, stream);
    fill(wide ? svd.u : svd.vh, Converted<T, W>{inner.vh}, wide, stream);
  }

  Svd<T> svd;
  Index vectors;
  MatrixView<W> m;
  MatrixView<W> spare;  ///< The conjugate of M, and then its left vectors.
  MatrixView<W> gram;
  Svd<W> inner;
  std::array<Plan, 3> plans;
  Workspace rest;
};

const Register<Variant> registration({
    .problem = "svd",
    .name = "tall",
    .summary = "thin factors from the Gram matrix in 64 bits, or else the bidiagonal route",
    .rung = 31,
    .planners = for_types(Types<float, Complex32>{},
                          []<class T>(const Call& call) {
                            return plan_tall_svd(svd_of<T>(call.operands),
                                                 {.allow_emulation = false, .replayed = true});
                          }),
    .takes_fewer_vectors = true,
});

}  // namespace

template <class T>
Plan plan_gram_attempt(const Svd<T>& svd) {
  // The stages' plans hold addresses in the workspace.
  Workspace needed;
  const auto stages = std::make_shared<std::optional<GramStages<T>>>(std::in_place, svd, needed);
  const std::array<Plan, 3>& plans = (*stages)->plans;
  return {needed.used_bytes() + std::ranges::max(plans, {}, &Plan::workspace_bytes).workspace_bytes,
          [=](Workspace workspace, StreamHandle stream) {
            if ((*stages)->m.data != workspace.take<Wide<T>>(0)) stages->emplace(svd, workspace);
            (*stages)->run(stream);
          },
          {"Gram matrix in 64 bits", plans[0].route.ceiling}};
}

template <class T>
Plan plan_tall_svd(const Svd<T>& svd, const SvdOptions& options) {
  Plan fallback = plan_bidiagonal_svd(svd, options);
  if (!is_thin(svd)) return fallback;
  const Plan attempt = replayed(plan_gram_attempt(svd));
  const auto status = std::make_shared<std::int32_t>();
  const auto run = [=](Workspace workspace, StreamHandle stream) {
    attempt.run(workspace, stream);
    check(cudaMemcpyAsync(status.get(), svd.info, sizeof *status, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    if (*status != 0) fallback.run(workspace, stream);
  };
  return {
      std::max(attempt.workspace_bytes, fallback.workspace_bytes), run, attempt.route,
      [=](Workspace workspace) { return *status == 0 ? attempt.route : fallback.route_taken(workspace); }};
}

template Plan plan_gram_attempt(const Svd<float>&);
template Plan plan_gram_attempt(const Svd<Complex32>&);
template Plan plan_tall_svd(const Svd<float>&, const SvdOptions&);
template Plan plan_tall_svd(const Svd<Complex32>&, const SvdOptions&);

}  // namespace podium
