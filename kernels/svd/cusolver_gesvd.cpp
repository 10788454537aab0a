// cuSOLVER's gesvd: reduction to bidiagonal form, and QR iteration. It takes no wide matrix.
#include <vector>

#include "harness/core/registry.hpp"
#include "kernels/svd/vendor/column_major.hpp"

namespace podium {
namespace {

template <class T>
Plan plan(const Call& call) {
  const cudaDataType type = cuda_type(dtype_of<T>());
  const cudaDataType real = cuda_type(dtype_of<Real<T>>());
  const CusolverHandles handles = cusolver_handles();
  const auto on_host = std::make_shared<std::vector<std::byte>>();
  const auto job = [](const ColumnMajorSvd<T>& x) {
    return std::array<signed char, 3>{'A', 'S', 'N'}.at(static_cast<std::size_t>(x.vectors));
  };
  const auto prepare = [=](const ColumnMajorSvd<T>& x) {
    std::size_t bytes = 0;
    std::size_t host_bytes = 0;
    check(cusolverDnXgesvd_bufferSize(handles.solver, handles.parameters, job(x), job(x), x.m, x.n, type, x.a,
                                      x.lda, real, x.s, type, x.u, x.ldu, type, x.v, x.ldv, type, &bytes,
                                      &host_bytes));
    on_host->resize(host_bytes);
    return bytes;
  };
  const auto run = [=](const ColumnMajorSvd<T>& x, std::byte* scratch, std::size_t bytes) {
    check(cusolverDnXgesvd(handles.solver, handles.parameters, job(x), job(x), x.m, x.n, type, x.a, x.lda,
                           real, x.s, type, x.u, x.ldu, type, x.v, x.ldv, type, scratch, bytes,
                           on_host->data(), on_host->size(), x.info));
  };
  return plan_vendor_svd<T>(call, VendorSvd<T>{.gives_adjoint = true, .prepare = prepare, .run = run});
}

const Register<Variant> registration({
    .problem = "svd",
    .name = "cusolver_gesvd",
    .summary = "cuSOLVER's reduction and QR iteration",
    .rung = 50,
    .kind = Kind::vendor,
    .planners = for_types(BlasTypes{}, []<class T>(const Call& call) { return plan<T>(call); }),
    .batches = plan_svd_loop,
    .takes_fewer_vectors = true,
});

}  // namespace
}  // namespace podium
