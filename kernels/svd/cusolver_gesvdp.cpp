// cuSOLVER's gesvdp: a polar decomposition, and the eigenvectors of its Hermitian factor.
#include <vector>

#include "harness/core/registry.hpp"
#include "kernels/svd/vendor/column_major.hpp"

namespace podium {
namespace {

template <class T>
Plan plan(const Call& call) {
  constexpr cusolverEigMode_t vectors = CUSOLVER_EIG_MODE_VECTOR;
  const cudaDataType type = cuda_type(dtype_of<T>());
  const cudaDataType real = cuda_type(dtype_of<Real<T>>());
  const CusolverHandles handles = cusolver_handles();
  const auto on_host = std::make_shared<std::vector<std::byte>>();
  const auto prepare = [=](const ColumnMajorSvd<T>& x) {
    std::size_t bytes = 0;
    std::size_t host_bytes = 0;
    check(cusolverDnXgesvdp_bufferSize(handles.solver, handles.parameters, vectors, 0, x.m, x.n, type, x.a,
                                       x.lda, real, x.s, type, x.u, x.ldu, type, x.v, x.ldv, type, &bytes,
                                       &host_bytes));
    on_host->resize(host_bytes);
    return bytes;
  };
  const auto run = [=](const ColumnMajorSvd<T>& x, std::byte* scratch, std::size_t bytes) {
    double perturbation = 0;
    check(cusolverDnXgesvdp(handles.solver, handles.parameters, vectors, 0, x.m, x.n, type, x.a, x.lda, real,
                            x.s, type, x.u, x.ldu, type, x.v, x.ldv, type, scratch, bytes, on_host->data(),
                            on_host->size(), x.info, &perturbation));
  };
  return plan_vendor_svd<T>(call.operands, {is_tall(call), false, prepare, run});
}

const Register<Variant> registration({
    .problem = "svd",
    .name = "cusolver_gesvdp",
    .summary = "cuSOLVER's SVD by polar decomposition",
    .rung = 52,
    .kind = Kind::vendor,
    .planners = for_types(BlasTypes{}, []<class T>(const Call& call) { return plan<T>(call); }),
});

}  // namespace
}  // namespace podium
