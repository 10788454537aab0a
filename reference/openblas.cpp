#include "reference/openblas.hpp"

#include <cblas.h>

#include <complex>
#include <tuple>

#include "harness/core/batch.hpp"
#include "reference/lapacke.hpp"

namespace podium {
namespace {

/// The one of four routines that takes T.
template <class T, class S, class D, class C, class Z>
auto pick(S s, D d, C c, Z z) {
  return std::get<static_cast<std::size_t>(dtype_of<T>())>(std::tuple(s, d, c, z));
}

template <class T>
using Lapack = std::conditional_t<is_complex<T>, std::complex<Real<T>>, T>;

template <class T>
auto blas_scalar(const T& x) {
  if constexpr (is_complex<T>) {
    return &x;
  } else {
    return x;
  }
}

int narrow(Index x) { return static_cast<int>(x); }

}  // namespace

template <class T>
void blas_gemm(const Gemm<T>& gemm) {
  pick<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
      CblasRowMajor, gemm.a.k_contiguous ? CblasNoTrans : CblasTrans,
      gemm.b.k_contiguous ? CblasTrans : CblasNoTrans, narrow(gemm.m()), narrow(gemm.n()), narrow(gemm.k()),
      blas_scalar(gemm.alpha), gemm.a.data, narrow(gemm.a.ld), gemm.b.data, narrow(gemm.b.ld),
      blas_scalar(gemm.beta), gemm.c.data, narrow(gemm.c.ld));
}

template <class T>
int lapack_getrf(T* a, Index n, Index ld, std::int32_t* pivots) {
  return pick<T>(LAPACKE_sgetrf_work, LAPACKE_dgetrf_work, LAPACKE_cgetrf_work, LAPACKE_zgetrf_work)(
      LAPACK_COL_MAJOR, narrow(n), narrow(n), reinterpret_cast<Lapack<T>*>(a), narrow(ld), pivots);
}

template <class T>
void lapack_getrs(bool transposed, const T* a, Index n, Index ld, const std::int32_t* pivots, T* b,
                  Index columns) {
  pick<T>(LAPACKE_sgetrs_work, LAPACKE_dgetrs_work, LAPACKE_cgetrs_work, LAPACKE_zgetrs_work)(
      LAPACK_COL_MAJOR, transposed ? 'T' : 'N', narrow(n), narrow(columns),
      reinterpret_cast<const Lapack<T>*>(a), narrow(ld), pivots, reinterpret_cast<Lapack<T>*>(b), narrow(n));
}

Plan plan_openblas_batch(const Planner& planner, const Call& call) {
  const int threads = openblas_get_num_threads();
  if (call.task.batch < threads) return plan_in_turn(planner, call);
  Plan plan = plan_members(planner, call, threads);
  plan.run = [members = plan.run](Workspace workspace, StreamHandle stream) {
    const SerialBlas serial;
    members(workspace, stream);
  };
  return plan;
}

#define PODIUM_INSTANTIATE(T)                                                    \
  template void blas_gemm(const Gemm<T>&);                                       \
  template int lapack_getrf(std::add_pointer_t<T>, Index, Index, std::int32_t*); \
  template void lapack_getrs(bool, const T*, Index, Index, const std::int32_t*, std::add_pointer_t<T>, Index);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
