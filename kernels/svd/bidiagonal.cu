// Reduces A to a real bidiagonal matrix, finds that matrix's singular values and vectors independently of
// each other, and transforms the vectors back. The reduction takes most of the time. If values lie so close
// that their vectors come out far from orthogonal, a flag on the device hands the matrix to the Jacobi
// kernel, which is enqueued behind and otherwise returns at once. That kernel also reports NaN and Inf.
#include "harness/core/registry.hpp"
#include "harness/device/graph.hpp"
#include "kernels/common/side_stream.hpp"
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
        spectrum(svd.shorter(), svd.vh.rows > 0, workspace) {
    if (svd.vh.rows == 0) return;
    for (const bool is_left : {true, false})
      sides.emplace_back(svd, reduction, spectrum, is_left, options, workspace);
  }

  int* failed;  ///< First in the workspace, where the fallback looks.
  Scale* scale;
  Reduction<T> reduction;
  Spectrum<T> spectrum;
  std::vector<Side<T>> sides;  ///< None if no vectors are wanted.
};

/// There is a branch for each side, or none.
template <class T>
void enqueue(const Svd<T>& svd, const Stages<T>& stages, const std::vector<SideStream>& branches,
             StreamHandle stream) {
  find_scale(svd.a, stages.scale, stream);
  fill(stages.reduction.matrix, ScaledInput<T>{svd.a, stages.scale}, svd.m() < svd.n(), stream);
  stages.reduction.run(stages.scale, stream);
  for (const SideStream& branch : branches) branch.fork_from(stream);
  stages.spectrum.run(stages.reduction, stages.scale, svd, stages.failed, stream);
  for (std::size_t i = 0; i < stages.sides.size(); ++i) {
    stages.sides[i].prepare(branches.empty() ? stream : branches[i].get());
    stages.sides[i].finish(stages.failed, branches.empty() ? stream : branches[i].fork_from(stream));
  }
  for (const SideStream& branch : branches) branch.join(stream);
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
    .takes_fewer_vectors = true,
});

}  // namespace

template <class T>
Plan plan_bidiagonal_svd(const Svd<T>& svd, const SvdOptions& options) {
  const Plan fallback = plan_jacobi_fallback(svd);
  Workspace needed;
  const std::vector<Side<T>> sides = Stages<T>(svd, options, needed).sides;
  const Route products = sides.empty() ? fallback.route : sides.front().route();
  const auto branches = std::make_shared<std::vector<SideStream>>(options.on_one_stream ? 0 : sides.size());
  Plan plan{.workspace_bytes = std::max(needed.used_bytes(), fallback.workspace_bytes),
            .route = {"bidiagonal", products.ceiling, products.products}};
  plan.run = [=](Workspace workspace, StreamHandle stream) {
    Workspace carved = workspace;
    enqueue(svd, Stages<T>(svd, options, carved), *branches, stream);
    fallback.run(workspace, stream);
  };
  plan.route_taken = [usual = plan.route, ceiling = fallback.route.ceiling](Workspace workspace) {
    int failed = 0;
    check(cudaMemcpy(&failed, workspace.take<int>(1), sizeof failed, cudaMemcpyDeviceToHost));
    return failed == 0 ? usual : Route{"jacobi, as the bidiagonal route gave up", ceiling};
  };
  return options.replayed ? replayed(std::move(plan)) : plan;
}

#define PODIUM_INSTANTIATE(T) template Plan plan_bidiagonal_svd(const Svd<T>&, const SvdOptions&);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
