// cuSOLVER's Jacobi SVD at its best. Its rotations lengthen the vectors by about 5n·u, which fails the gates
// from some hundred rows on, so it may be followed by a pass that scales them back. Up to 32x32 it also has a
// form for batches. The fastest that passes is timed.
#include <memory>

#include "harness/core/registry.hpp"
#include "harness/device/resources.hpp"
#include "kernels/svd/vendor/column_major.hpp"

namespace podium {
namespace {

enum Routine : std::uint8_t { normalised, plain, batched };

template <class T>
Plan plan(const Call& call) {
  constexpr cusolverEigMode_t vectors = CUSOLVER_EIG_MODE_VECTOR;
  constexpr Index largest_batched = 32;
  const Index longer = svd_of<T>(call.operands).longer();
  const bool in_a_batch = call.routine == batched;
  if (in_a_batch && longer > largest_batched)
    throw Unsupported("gesvdjBatched takes at most 32 rows and columns");

  gesvdjInfo_t made = nullptr;
  check(cusolverDnCreateGesvdjInfo(&made));
  const std::shared_ptr<gesvdjInfo> settings(made, Destroyer<cusolverDnDestroyGesvdjInfo>());

  auto* const solver = cusolver_handles().solver;
  const auto prepare = [=](const ColumnMajorSvd<T>& x) {
    int elements = 0;
    if (in_a_batch) {
      check(for_blas_type<T>(cusolverDnSgesvdjBatched_bufferSize, cusolverDnDgesvdjBatched_bufferSize,
                             cusolverDnCgesvdjBatched_bufferSize, cusolverDnZgesvdjBatched_bufferSize)(
          solver, vectors, x.m, x.n, as_cuda(x.a), x.lda, x.s, as_cuda(x.u), x.ldu, as_cuda(x.v), x.ldv,
          &elements, settings.get(), 1));
    } else {
      check(for_blas_type<T>(cusolverDnSgesvdj_bufferSize, cusolverDnDgesvdj_bufferSize,
                             cusolverDnCgesvdj_bufferSize, cusolverDnZgesvdj_bufferSize)(
          solver, vectors, 0, x.m, x.n, as_cuda(x.a), x.lda, x.s, as_cuda(x.u), x.ldu, as_cuda(x.v), x.ldv,
          &elements, settings.get()));
    }
    return elements * sizeof(T);
  };
  const auto run = [=](const ColumnMajorSvd<T>& x, std::byte* scratch, std::size_t bytes) {
    auto* const work = as_cuda(reinterpret_cast<T*>(scratch));
    const auto elements = static_cast<int>(bytes / sizeof(T));
    if (in_a_batch) {
      check(for_blas_type<T>(cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched, cusolverDnCgesvdjBatched,
                             cusolverDnZgesvdjBatched)(solver, vectors, x.m, x.n, as_cuda(x.a), x.lda, x.s,
                                                       as_cuda(x.u), x.ldu, as_cuda(x.v), x.ldv, work,
                                                       elements, x.info, settings.get(), 1));
    } else {
      check(for_blas_type<T>(cusolverDnSgesvdj, cusolverDnDgesvdj, cusolverDnCgesvdj, cusolverDnZgesvdj)(
          solver, vectors, 0, x.m, x.n, as_cuda(x.a), x.lda, x.s, as_cuda(x.u), x.ldu, as_cuda(x.v), x.ldv,
          work, elements, x.info, settings.get()));
    }
  };
  return plan_vendor_svd<T>(call.operands,
                            VendorSvd<T>{is_tall(call), false, prepare, run, call.routine == normalised});
}

const Register<Variant> registration({
    .problem = "svd",
    .name = "cusolver_gesvdj",
    .summary = "the fastest form of cuSOLVER's Jacobi SVD",
    .rung = 51,
    .kind = Kind::vendor,
    .routines = {"gesvdj, then unit lengths", "gesvdj", "gesvdjBatched"},
    .planners = for_types(BlasTypes{}, []<class T>(const Call& call) { return plan<T>(call); }),
});

}  // namespace
}  // namespace podium
