// cuBLAS's native arithmetic at its best: a 32 MiB workspace, and a choice among its plain routine, the first
// few of cuBLASLt's suggestions, its own autotuning, and for complex types its three-multiplication routine.
// A batch gets the strided form of each.
#include <cublasLt.h>
#include <fmt/format.h>

#include <bit>

#include "harness/core/registry.hpp"
#include "harness/device/card.hpp"
#include "kernels/gemm/cublas_call.hpp"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

constexpr std::size_t workspace_bytes = std::size_t{32} << 20U;
constexpr std::size_t plain_routine = 0;
constexpr std::size_t three_m_routine = 1;
constexpr std::size_t first_lt_routine = 2;
constexpr int lt_suggestions = 6;
constexpr std::size_t autotuned_routine = first_lt_routine + lt_suggestions;
constexpr int autotune = 999;  // CUBLAS_GEMM_AUTOTUNE, which older headers lack.

template <class T>
constexpr cublasComputeType_t compute_type = std::is_same_v<T, Tf32>           ? CUBLAS_COMPUTE_32F_FAST_TF32
                                             : std::is_same_v<Real<T>, double> ? CUBLAS_COMPUTE_64F
                                                                               : CUBLAS_COMPUTE_32F;

cublasHandle_t handle_on(Workspace& workspace, StreamHandle stream,
                         cublasPointerMode_t scalars = CUBLAS_POINTER_MODE_HOST) {
  check(cublasSetStream(cublas_handle(), stream));
  check(cublasSetWorkspace(cublas_handle(), workspace.take<std::byte>(workspace_bytes), workspace_bytes));
  check(cublasSetPointerMode(cublas_handle(), scalars));
  return cublas_handle();
}

template <class T>
void run_plain(const Batch<Gemm<T>>& batch, cublasGemmAlgo_t algorithm, Workspace workspace,
               StreamHandle stream) {
  const Gemm<T>& g = batch.first;
  // Seeing beta = 1, cuBLAS rounds the product to 16 bits before it adds C, which the gates forbid. It cannot
  // see a beta that is on the device.
  const bool hides_beta = sizeof(T) == 2 && g.beta == convert<Sum<T>>(1.0);
  auto* const handle =
      handle_on(workspace, stream, hides_beta ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
  std::array on_host = {g.alpha, g.beta};
  Sum<T>* const scalars = hides_beta ? workspace.take<Sum<T>>(2) : on_host.data();
  if (hides_beta)
    check(cudaMemcpyAsync(scalars, on_host.data(), sizeof on_host, cudaMemcpyHostToDevice, stream));
  call_gemm_ex(handle, batch, scalars, compute_type<T>, algorithm);
}

template <class T>
void run_three_m(const Batch<Gemm<T>>& batch, cublasHandle_t handle) {
  const Gemm<T>& g = batch.first;
  using C = std::conditional_t<std::is_same_v<T, Complex32>, cuComplex, cuDoubleComplex>;
  const auto routine =
      std::get<std::is_same_v<T, Complex32> ? 0 : 1>(std::pair(&cublasCgemm3m_64, &cublasZgemm3m_64));
  const auto in = [](const T* x) { return reinterpret_cast<const C*>(x); };
  if constexpr (std::is_same_v<T, Complex32>) {
    if (batch.count > 1) {
      return check(cublasCgemm3mStridedBatched_64(
          handle, first_op(g), second_op(g), g.n(), g.m(), g.k(), in(&g.alpha), in(g.b.data), g.b.ld,
          batch.strides[1], in(g.a.data), g.a.ld, batch.strides[0], in(&g.beta),
          reinterpret_cast<C*>(g.c.data), g.c.ld, batch.strides[2], batch.count));
    }
  }
  check(routine(handle, first_op(g), second_op(g), g.n(), g.m(), g.k(), in(&g.alpha), in(g.b.data), g.b.ld,
                in(g.a.data), g.a.ld, in(&g.beta), reinterpret_cast<C*>(g.c.data), g.c.ld));
}

/// A product described to cuBLASLt, with one of the algorithms that it suggests.
template <class T>
class LtProduct {
 public:
  LtProduct(const Batch<Gemm<T>>& batch, int suggestion) : gemm_(batch.first) {
    const Gemm<T>& gemm = batch.first;
    const cublasOperation_t ops[] = {first_op(gemm), second_op(gemm)};
    check(cublasLtMatmulDescInit(&operation_, compute_type<T>, cuda_type(dtype_of<Sum<T>>())));
    check(cublasLtMatmulDescSetAttribute(&operation_, CUBLASLT_MATMUL_DESC_TRANSA, &ops[0], sizeof ops[0]));
    check(cublasLtMatmulDescSetAttribute(&operation_, CUBLASLT_MATMUL_DESC_TRANSB, &ops[1], sizeof ops[1]));

    cublasLtMatmulPreferenceOpaque_t preference{};
    const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t attribute, auto value) {
      check(cublasLtMatmulPreferenceSetAttribute(&preference, attribute, &value, sizeof value));
    };
    check(cublasLtMatmulPreferenceInit(&preference));
    prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{workspace_bytes});
    if (sizeof(T) == 2) {
      prefer(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
             std::uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
    }
    prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES,
           describe(first_, {gemm.b.stored(), batch.count, batch.strides[1]}));
    prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
           describe(second_, {gemm.a.stored(), batch.count, batch.strides[0]}));
    const std::uint32_t result_alignment = describe(result_, {gemm.c, batch.count, batch.strides[2]});
    prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, result_alignment);
    prefer(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, result_alignment);

    std::array<cublasLtMatmulHeuristicResult_t, lt_suggestions> suggestions{};
    int found = 0;
    check(cublasLtMatmulAlgoGetHeuristic(handle(), &operation_, &first_, &second_, &result_, &result_,
                                         &preference, lt_suggestions, suggestions.data(), &found));
    if (suggestion >= found) throw Unsupported("cuBLASLt has no further suggestion");
    algorithm_ = suggestions.at(suggestion).algo;
  }

  void operator()(Workspace workspace, StreamHandle stream) {
    check(cublasLtMatmul(handle(), &operation_, &gemm_.alpha, gemm_.b.data, &first_, gemm_.a.data, &second_,
                         &gemm_.beta, gemm_.c.data, &result_, gemm_.c.data, &result_, &algorithm_,
                         workspace.take<std::byte>(workspace_bytes), workspace_bytes, stream));
  }

 private:
  /// A cuBLAS handle holds a cuBLASLt handle, and may be used as one.
  static cublasLtHandle_t handle() { return reinterpret_cast<cublasLtHandle_t>(cublas_handle()); }

  /// Returns the matrix's alignment in bytes.
  static std::uint32_t describe(cublasLtMatrixLayoutOpaque_t& layout, const Members<const T>& members) {
    const MatrixView<const T> matrix = members.first;
    check(cublasLtMatrixLayoutInit(&layout, cuda_type(dtype_of<T>()), matrix.cols, matrix.rows, matrix.ld));
    const auto count = static_cast<std::int32_t>(members.count);
    const Index stride = count > 1 ? members.stride : 0;
    if (count > 1) {
      check(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count,
                                             sizeof count));
      check(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride,
                                             sizeof stride));
    }
    return 1U << std::countr_zero(reinterpret_cast<std::uintptr_t>(matrix.data) | stride * sizeof(T) | 256U);
  }

  Gemm<T> gemm_;
  cublasLtMatmulDescOpaque_t operation_{};
  cublasLtMatrixLayoutOpaque_t first_{};
  cublasLtMatrixLayoutOpaque_t second_{};
  cublasLtMatrixLayoutOpaque_t result_{};
  cublasLtMatmulAlgo_t algorithm_{};
};

template <class T>
Plan plan(const Call& call) {
  const Batch<Gemm<T>> batch = gemm_batch_of<T>(call);
  if (is_narrow<T> && !std::is_same_v<T, Half> && card().arch < 80) {
    throw Unsupported("tensor cores take this type from compute capability 8.0 on");
  }
  const bool on_f64_tensor = std::is_same_v<Real<T>, double> && card().arch >= 80;
  Plan made{.workspace_bytes = workspace_bytes + Workspace::alignment,
            .route = {.ceiling = is_narrow<T>    ? tensor_ceiling<T>
                                 : on_f64_tensor ? "f64_tensor"
                                                 : core_ceiling<T>}};
  cublas_handle();
  if (call.routine == autotuned_routine) require_cublas(130000, "autotuning");
  if (call.routine == plain_routine || call.routine == autotuned_routine) {
    // The tuning is done in the first call, which is never timed.
    const auto algorithm =
        static_cast<cublasGemmAlgo_t>(call.routine == plain_routine ? CUBLAS_GEMM_DEFAULT : autotune);
    made.run = [=](Workspace workspace, StreamHandle stream) {
      run_plain(batch, algorithm, workspace, stream);
    };
  } else if (call.routine != three_m_routine) {
    made.run = LtProduct<T>(batch, static_cast<int>(call.routine - first_lt_routine));
  } else if constexpr (is_complex<T>) {
    if (batch.count > 1 && std::is_same_v<T, Complex64>)
      throw Unsupported("the 3M routine has no batches in cf64");
    made.run = [batch](Workspace workspace, StreamHandle stream) {
      run_three_m(batch, handle_on(workspace, stream));
    };
  } else {
    throw Unsupported("the 3M routine is for complex types");
  }
  return made;
}

std::vector<std::string> routine_names() {
  std::vector<std::string> names = {"cublasGemmEx", "cublasGemm3m"};
  for (int i = 1; i <= lt_suggestions; ++i) names.push_back(fmt::format("cublasLtMatmul, suggestion {}", i));
  names.emplace_back("cublasGemmEx, autotuned");
  return names;
}

const Register<Variant> registration({
    .problem = "gemm",
    .name = "cublas",
    .summary = "the fastest of cuBLAS's and cuBLASLt's routines",
    .rung = 50,
    .kind = Kind::vendor,
    .routines = routine_names(),
    .planners = for_types(FloatTypes{}, []<class T>(const Call& call) { return plan<T>(call); }),
    .batches = [](const Planner& planner, const Call& call) { return planner(call); },
});

const Register<Library> library({"cublas", [] { return library_version(cublasGetProperty); }});

}  // namespace
}  // namespace podium
