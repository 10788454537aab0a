// The fastest own SVD: Jacobi's single launch for small matrices, and the bidiagonal route for all others.
#include "harness/core/registry.hpp"
#include "harness/device/graph.hpp"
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

#define PODIUM_INSTANTIATE(T) template Plan plan_best_svd(const Svd<T>&, const SvdOptions&);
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
                            return replayed(plan_best_svd(svd_of<T>(call.operands)));
                          }),
});

}  // namespace
}  // namespace podium
