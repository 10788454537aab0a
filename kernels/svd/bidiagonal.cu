// Reduces A to a real bidiagonal matrix, finds that matrix's singular values and vectors independently of
// each other, and transforms the vectors back. The reduction takes most of the time. If values lie so close
// that their vectors come out far from orthogonal, a flag on the device hands the matrix to the Jacobi
// kernel, which is enqueued behind and otherwise returns at once. That kernel also reports NaN and Inf.
#include "harness/core/registry.hpp"
#include "harness/device/resources.hpp"
#include "kernels/common/transpose.cuh"
#include "kernels/svd/bidiagonal/pieces.hpp"
#include "kernels/svd/scale.cuh"

namespace podium {
namespace {

template <class T>
struct Stages {
  Stages(const Svd<T>& svd, const SvdOptions& options, Workspace& workspace)
      : failed(workspace.take<int>(1)),
        scale(workspace.take<Scale>(1)),
        reduction(svd.longer(), svd.shorter(), workspace),
        spectrum(svd.shorter(), workspace),
        sides{Side<T>(svd, reduction, spectrum, true, options, workspace),
              Side<T>(svd, reduction, spectrum, false, options, workspace)} {}

  int* failed;  ///< First in the workspace, where the fallback looks.
  Scale* scale;
  Reduction<T> reduction;
  Spectrum<T> spectrum;
  std::array<Side<T>, 2> sides;
};

/// A stream for each side, beside the caller's.
struct Branches {
  std::array<Stream, 2> streams = {make_stream(), make_stream()};
  Event event = make_event(cudaEventDisableTiming);

  void order(StreamHandle earlier, StreamHandle later) const {
    check(cudaEventRecord(event.get(), earlier));
    check(cudaStreamWaitEvent(later, event.get()));
  }
};

template <class T>
void enqueue(const Svd<T>& svd, const Stages<T>& stages, const Branches& branches, StreamHandle stream) {
  find_scale(svd.a, stages.scale, stream);
  fill(stages.reduction.matrix, ScaledInput<T>{svd.a, stages.scale}, svd.m() < svd.n(), stream);
  stages.reduction.run(stages.scale, stream);
  for (const Stream& branch : branches.streams) branches.order(stream, branch.get());
  stages.spectrum.run(stages.reduction, stages.scale, svd, stages.failed, stream);
  for (std::size_t i = 0; i < stages.sides.size(); ++i) {
    auto* const branch = branches.streams.at(i).get();
    stages.sides.at(i).prepare(branch);
    branches.order(stream, branch);
    stages.sides.at(i).finish(stages.failed, branch);
  }
  for (const Stream& branch : branches.streams) branches.order(branch.get(), stream);
}

const Register<Variant> registration({
    .problem = "svd",
    .name = "bidiagonal",
    .summary = "Householder reduction in shared memory, then every value and vector on its own",
    .rung = 30,
    .planners = for_types(BlasTypes{},
                          []<class T>(const Call& call) {
                            return plan_bidiagonal_svd(svd_of<T>(call.operands), {.allow_emulation = false});
                          }),
});

}  // namespace

template <class T>
Plan plan_bidiagonal_svd(const Svd<T>& svd, const SvdOptions& options) {
  const Plan fallback = plan_jacobi_fallback(svd);
  Workspace needed;
  const Route products = Stages<T>(svd, options, needed).sides[0].route();
  Plan plan{.workspace_bytes = std::max(needed.used_bytes(), fallback.workspace_bytes),
            .route = {"bidiagonal", products.ceiling, products.products}};
  plan.run = [=, branches = std::make_shared<Branches>()](Workspace workspace, StreamHandle stream) {
    Workspace carved = workspace;
    enqueue(svd, Stages<T>(svd, options, carved), *branches, stream);
    fallback.run(workspace, stream);
  };
  plan.route_taken = [usual = plan.route, ceiling = fallback.route.ceiling](Workspace workspace) {
    int failed = 0;
    check(cudaMemcpy(&failed, workspace.take<int>(1), sizeof failed, cudaMemcpyDeviceToHost));
    return failed == 0 ? usual : Route{"jacobi, as the bidiagonal route gave up", ceiling};
  };
  return plan;
}

#define PODIUM_INSTANTIATE(T) template Plan plan_bidiagonal_svd(const Svd<T>&, const SvdOptions&);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
