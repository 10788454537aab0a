// cuSOLVER's gesvdp at its best: a polar decomposition, and the eigenvectors of its Hermitian factor. It
// perturbs a matrix that it finds nearly singular, often by more than the matrix itself, and says so. In 32
// bits that befalls random matrices of order 2048, so the call is then repeated in 64 bits, or made in 64
// bits from the start. The faster is timed. In 64 bits there is no remedy, and the variant declines the
// matrix.
#include <algorithm>
#include <vector>

#include "harness/core/registry.hpp"
#include "kernels/svd/vendor/column_major.hpp"

namespace podium {
namespace {

/// Computes in E. `perturbed` receives whether the last call perturbed the matrix, or gave up on it.
template <class T, class E>
Plan plan_in(const Call& call, const std::shared_ptr<bool>& perturbed) {
  const cudaDataType type = cuda_type(dtype_of<E>());
  const cudaDataType real = cuda_type(dtype_of<Real<E>>());
  const CusolverHandles handles = cusolver_handles();
  const auto on_host = std::make_shared<std::vector<std::byte>>();
  const auto prepare = [=](const ColumnMajorSvd<E>& x) {
    std::size_t bytes = 0;
    std::size_t host_bytes = 0;
    check(cusolverDnXgesvdp_bufferSize(handles.solver, handles.parameters, x.job(), x.economical(), x.m, x.n,
                                       type, x.a, x.lda, real, x.s, type, x.u, x.ldu, type, x.v, x.ldv, type,
                                       &bytes, &host_bytes));
    on_host->resize(host_bytes);
    return bytes;
  };
  const auto run = [=](const ColumnMajorSvd<E>& x, std::byte* scratch, std::size_t bytes) {
    double perturbation = 0;
    const cusolverStatus_t status =
        cusolverDnXgesvdp(handles.solver, handles.parameters, x.job(), x.economical(), x.m, x.n, type, x.a,
                          x.lda, real, x.s, type, x.u, x.ldu, type, x.v, x.ldv, type, scratch, bytes,
                          on_host->data(), on_host->size(), x.info, &perturbation);
    // A perturbation in the wider type is left to the gates.
    *perturbed = status == CUSOLVER_STATUS_EXECUTION_FAILED || (perturbation != 0 && std::is_same_v<T, E>);
    if (!*perturbed) check(status);
  };
  return plan_vendor_svd<T>(call,
                            VendorSvd<E>{.prepare = prepare, .run = run, .keeps_a = sizeof(Real<E>) == 4});
}

template <class T>
Plan plan(const Call& call) {
  const auto perturbed = std::make_shared<bool>();
  std::vector<Plan> attempts;
  if (call.routine == 0) attempts.push_back(plan_in<T, T>(call, perturbed));
  if (sizeof(Real<T>) == 4) attempts.push_back(plan_in<T, Wide<T>>(call, perturbed));
  if (attempts.empty()) throw Unsupported("there is no wider type");
  const auto run = [=](Workspace workspace, StreamHandle stream) {
    for (const Plan& attempt : attempts) {
      attempt.run(workspace, stream);
      if (!*perturbed) return;
    }
    check(cudaStreamSynchronize(stream));  // A fault on the card is no refusal.
    throw Unsupported("gesvdp reports that it cannot factorise so nearly singular a matrix unperturbed");
  };
  return {std::ranges::max(attempts, {}, &Plan::workspace_bytes).workspace_bytes, run,
          attempts.front().route};
}

const Register<Variant> registration({
    .problem = "svd",
    .name = "cusolver_gesvdp",
    .summary = "the fastest form of cuSOLVER's SVD by polar decomposition",
    .rung = 52,
    .kind = Kind::vendor,
    .routines = {"gesvdp", "gesvdp in 64 bits"},
    .planners = for_types(BlasTypes{}, []<class T>(const Call& call) { return plan<T>(call); }),
    .batches = plan_svd_loop,
    .takes_fewer_vectors = true,
});

}  // namespace
}  // namespace podium
