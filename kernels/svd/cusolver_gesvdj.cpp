// cuSOLVER's Jacobi SVDs at their best. The rotations of gesvdj lengthen the vectors by about 5n·u, which
// fails the gates from some hundred rows on, so it may be followed by a pass that scales them back. Up to
// 32x32 it also has a form for batches. gesvda, which approximates thin factors through A^H·A, takes batches
// of any size. The fastest that passes is timed.
#include <memory>

#include "harness/core/registry.hpp"
#include "harness/device/resources.hpp"
#include "kernels/svd/vendor/column_major.hpp"

namespace podium {
namespace {

enum Routine : std::uint8_t { normalised, plain, batched, approximate };

std::shared_ptr<gesvdjInfo> make_settings() {
  gesvdjInfo_t made = nullptr;
  check(cusolverDnCreateGesvdjInfo(&made));
  return {made, Destroyer<cusolverDnDestroyGesvdjInfo>()};
}

/// `size(x, &elements)` and `run(x, work, elements)` return cuSOLVER's status.
template <class T, class Size, class Run>
Plan plan_typed(const Call& call, VendorSvd<T> vendor, const Size& size, const Run& run) {
  vendor.prepare = [size](const ColumnMajorSvd<T>& x) {
    int elements = 0;
    check(size(x, &elements));
    if (elements < 0) throw Unsupported("too large for cuSOLVER's 32-bit sizes");
    return elements * sizeof(T);
  };
  vendor.run = [run](const ColumnMajorSvd<T>& x, std::byte* scratch, std::size_t bytes) {
    check(run(x, as_cuda(reinterpret_cast<T*>(scratch)), static_cast<int>(bytes / sizeof(T))));
  };
  return plan_vendor_svd<T>(call, vendor);
}

template <class T>
Plan plan_one(const Call& call) {
  auto* const solver = cusolver_handles().solver;
  const std::shared_ptr<gesvdjInfo> settings = make_settings();
  return plan_typed<T>(
      call, {.normalises = call.routine == normalised},
      [=](const ColumnMajorSvd<T>& x, int* elements) {
        return for_blas_type<T>(cusolverDnSgesvdj_bufferSize, cusolverDnDgesvdj_bufferSize,
                                cusolverDnCgesvdj_bufferSize, cusolverDnZgesvdj_bufferSize)(
            solver, x.job(), x.economical(), x.m, x.n, as_cuda(x.a), x.lda, x.s, as_cuda(x.u), x.ldu,
            as_cuda(x.v), x.ldv, elements, settings.get());
      },
      [=](const ColumnMajorSvd<T>& x, auto* work, int elements) {
        return for_blas_type<T>(cusolverDnSgesvdj, cusolverDnDgesvdj, cusolverDnCgesvdj, cusolverDnZgesvdj)(
            solver, x.job(), x.economical(), x.m, x.n, as_cuda(x.a), x.lda, x.s, as_cuda(x.u), x.ldu,
            as_cuda(x.v), x.ldv, work, elements, x.info, settings.get());
      });
}

template <class T>
Plan plan_batched(const Call& call) {
  if (std::ranges::max(call.task.shape) > largest_batched_svd)
    throw Unsupported("gesvdjBatched takes at most 32 rows and columns");
  auto* const solver = cusolver_handles().solver;
  const std::shared_ptr<gesvdjInfo> settings = make_settings();
  return plan_typed<T>(
      call, {.only_full = true, .count = static_cast<int>(call.task.batch)},
      [=](const ColumnMajorSvd<T>& x, int* elements) {
        return for_blas_type<T>(cusolverDnSgesvdjBatched_bufferSize, cusolverDnDgesvdjBatched_bufferSize,
                                cusolverDnCgesvdjBatched_bufferSize, cusolverDnZgesvdjBatched_bufferSize)(
            solver, x.job(), x.m, x.n, as_cuda(x.a), x.lda, x.s, as_cuda(x.u), x.ldu, as_cuda(x.v), x.ldv,
            elements, settings.get(), x.count);
      },
      [=](const ColumnMajorSvd<T>& x, auto* work, int elements) {
        return for_blas_type<T>(cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched, cusolverDnCgesvdjBatched,
                                cusolverDnZgesvdjBatched)(solver, x.job(), x.m, x.n, as_cuda(x.a), x.lda, x.s,
                                                          as_cuda(x.u), x.ldu, as_cuda(x.v), x.ldv, work,
                                                          elements, x.info, settings.get(), x.count);
      });
}

template <class T>
Plan plan_approximate(const Call& call) {
  if (call.task.vectors == Vectors::full && call.task.shape.front() != call.task.shape.back())
    throw Unsupported("gesvda gives only thin factors");
  constexpr int most_in_a_call = 1 << 15;  // It fails on 100000.
  auto* const solver = cusolver_handles().solver;
  return plan_typed<T>(
      call, {.count = static_cast<int>(call.task.batch)},
      [=](const ColumnMajorSvd<T>& x, int* elements) {
        return for_blas_type<T>(
            cusolverDnSgesvdaStridedBatched_bufferSize, cusolverDnDgesvdaStridedBatched_bufferSize,
            cusolverDnCgesvdaStridedBatched_bufferSize, cusolverDnZgesvdaStridedBatched_bufferSize)(
            solver, x.job(), x.n, x.m, x.n, as_cuda(x.a), x.lda, x.lda * x.n, x.s, x.n, as_cuda(x.u), x.ldu,
            x.ldu * x.n, as_cuda(x.v), x.ldv, x.ldv * x.n, elements, std::min(x.count, most_in_a_call));
      },
      [=](const ColumnMajorSvd<T>& x, auto* work, int elements) {
        cusolverStatus_t status = CUSOLVER_STATUS_SUCCESS;
        for (int first = 0; first < x.count && status == CUSOLVER_STATUS_SUCCESS; first += most_in_a_call) {
          const Index before = first * x.n;
          status = for_blas_type<T>(cusolverDnSgesvdaStridedBatched, cusolverDnDgesvdaStridedBatched,
                                    cusolverDnCgesvdaStridedBatched, cusolverDnZgesvdaStridedBatched)(
              solver, x.job(), x.n, x.m, x.n, as_cuda(x.a + before * x.lda), x.lda, x.lda * x.n, x.s + before,
              x.n, as_cuda(x.u + before * x.ldu), x.ldu, x.ldu * x.n, as_cuda(x.v + before * x.ldv), x.ldv,
              x.ldv * x.n, work, elements, x.info + first, nullptr,
              std::min(x.count - first, most_in_a_call));
        }
        return status;
      });
}

template <class T>
Plan plan(const Call& call) {
  if (call.routine == approximate) return plan_approximate<T>(call);
  return call.routine == batched ? plan_batched<T>(call) : plan_one<T>(call);
}

const Register<Variant> registration({
    .problem = "svd",
    .name = "cusolver_gesvdj",
    .summary = "the fastest form of cuSOLVER's Jacobi SVD",
    .rung = 51,
    .kind = Kind::vendor,
    .routines = {"gesvdj, then unit lengths", "gesvdj", "gesvdjBatched", "gesvdaStridedBatched"},
    .planners = for_types(BlasTypes{}, []<class T>(const Call& call) { return plan<T>(call); }),
    .batches =
        [](const Planner& planner, const Call& call) {
          return call.routine >= batched ? planner(call) : plan_svd_loop(planner, call);
        },
    .takes_fewer_vectors = true,
});

}  // namespace
}  // namespace podium
