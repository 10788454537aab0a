// The staging of `best`, with cuBLAS's dgemm and a 32 MiB workspace.
#include "harness/device/cublas.hpp"

#include "harness/core/registry.hpp"
#include "kernels/blocksquare/pipeline.hpp"

namespace podium {
namespace {

constexpr std::size_t workspace_bytes = std::size_t{32} << 20U;

/// cuBLAS is column-major, and the square of a transpose is the transpose of the square.
Plan plan_square(const Gemm<double>& g) {
  auto* const handle = cublas_handle();
  const auto run = [=](Workspace workspace, StreamHandle stream) {
    check(cublasSetStream(handle, stream));
    check(cublasSetWorkspace(handle, workspace.take<std::byte>(workspace_bytes), workspace_bytes));
    check(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    check(cublasDgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, g.n(), g.m(), g.k(), &g.alpha, g.b.data, g.b.ld,
                         g.a.data, g.a.ld, &g.beta, g.c.data, g.c.ld));
  };
  return {.workspace_bytes = workspace_bytes, .run = run, .route = {"cublasDgemm", "f64_tensor"}};
}

const Register<Variant> registration({
    .problem = "blocksquare",
    .name = "cublas",
    .summary = "the staging of best, with cuBLAS's dgemm",
    .rung = 40,
    .kind = Kind::vendor,
    .planners = blocksquare_planners([](const BlockSquare& task) {
      return plan_pipelined_blocksquare(task, plan_square);
    }),
});

}  // namespace
}  // namespace podium
