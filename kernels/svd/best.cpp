// The fastest own SVD: Jacobi's single launch for small matrices, the Gram matrix for thin factors of long
// ones, and the bidiagonal route for all others.
// A batch gets Jacobi in shared memory, unless its members are too large or too few for that.
#include <cmath>

#include "harness/core/registry.hpp"
#include "harness/device/card.hpp"
#include "kernels/svd/svd.hpp"

namespace podium {
namespace {

template <class T>
bool is_small(const Svd<T>& svd) {
  return svd.shorter() <= 32 && svd.longer() <= 128;
}

}  // namespace

template <class T>
Plan plan_best_svd(const Svd<T>& svd, const SvdOptions& options) {
  return is_small(svd) ? plan_jacobi_svd(svd) : plan_bidiagonal_svd(svd, options);
}

template <class T>
bool prefers_gram(const Svd<T>& svd) {
  return std::is_same_v<Real<T>, float> && card().fast_f64 && is_thin(svd) &&
         svd.longer() >= std::max<Index>(4 * svd.shorter(), 1024);
}

template <class T>
Plan plan_batched_svd(const Batch<Svd<T>>& batch, SvdOptions options) {
  // In clocks: ten sweeps over a member's rows, and a thread's work on each vector that completes a factor.
  const Svd<T>& first = batch.first;
  const auto k = static_cast<double>(first.shorter());
  const auto n = static_cast<double>(first.longer());
  const auto missing = static_cast<double>(std::max(first.u.cols, first.vh.rows) - first.shorter());
  const double in_a_team =
      10 * k * (500 + k * (n + k) * sizeof(T) / 40) + 60 * k * n * std::ceil(std::max(missing, 0.0) / 32);
  const double in_turn = 1e5 + 2000 * k;
  const auto waves = static_cast<double>(ceil_div(batch.count, card().multiprocessors));
  if (fits_teams(batch) && waves * in_a_team < static_cast<double>(batch.count) * in_turn)
    return plan_jacobi_in_teams(batch);
  options.on_one_stream = true;
  return plan_side_by_side(batch, [&](const Svd<T>& svd) { return plan_best_svd(svd, options); });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T)                                    \
  template bool prefers_gram(const Svd<T>&);                     \
  template Plan plan_best_svd(const Svd<T>&, const SvdOptions&); \
  template Plan plan_batched_svd(const Batch<Svd<T>>&, SvdOptions);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

namespace {

const Register<Variant> registration({
    .problem = "svd",
    .name = "best",
    .summary = "the fastest own SVD for the size, replayed as a graph",
    .rung = 60,
    .emulated = true,
    .planners = for_types(BlasTypes{},
                          []<class T>(const Call& call) {
                            const Svd<T> svd = svd_of<T>(call.operands);
                            if constexpr (std::is_same_v<Real<T>, float>) {
                              if (prefers_gram(svd)) return plan_tall_svd(svd, {.replayed = true});
                            }
                            return plan_best_svd(svd, {.replayed = true});
                          }),
    .batches = batches_for(
        BlasTypes{}, []<class T>(const Call& call) { return plan_batched_svd(batch_of(call, svd_of<T>)); }),
    .takes_fewer_vectors = true,
});

}  // namespace
}  // namespace podium
