// cuBLAS's own emulation, wherever it has one: f32 from nine bf16 products, and f64 from int8 slices of as
// many bits as it finds that the input needs.
#include <fmt/format.h>

#include "harness/core/registry.hpp"
#include "kernels/gemm/cublas_call.hpp"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

// CUBLAS_COMPUTE_32F_EMULATED_16BFX9 and CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT, which older headers lack.
constexpr int bf16x9 = 78;
constexpr int fixed_point = 79;

/// The baseline's handle keeps its settings.
cublasHandle_t eager_handle() {
  static auto* const handle = [] {
    cublasHandle_t created = nullptr;
    check(cublasCreate(&created));
#if CUBLAS_VERSION >= 120900
    check(cublasSetEmulationStrategy(created, CUBLAS_EMULATION_STRATEGY_EAGER));
#endif
    return created;
  }();
  return handle;
}

/// At least what cuBLAS's manual asks for, lest it allocate on the clock.
template <class T>
std::size_t scratch_bytes(const Gemm<T>& gemm) {
  constexpr Index fixed_bytes = Index{128} << 20U;
  constexpr Index parts = is_complex<T> ? 2 : 1;
  const Index m = round_up(gemm.m(), 1024);
  const Index n = round_up(gemm.n(), 1024);
  const Index lines = parts * (m + n) * round_up(gemm.k(), 128);
  if (std::is_same_v<Real<T>, float>) return fixed_bytes + 3 * sizeof(BFloat16) * lines;
  constexpr Index most_slices = 10;
  const Index sums = parts * parts * m * n;
  const Index sums_bytes = std::min(4 * most_slices * sums, Index{1} << 32U) * ceil_div(gemm.k(), 8192);
  return fixed_bytes + (most_slices * lines + std::max(sums_bytes, 8 * sums)) * 21 / 16;
}

/// The workspace begins with the count of mantissa bits, or -1 after a native product.
template <class T>
void run(const Gemm<T>& gemm, Workspace workspace, StreamHandle stream) {
  constexpr bool is_double = std::is_same_v<Real<T>, double>;
  auto* const handle = eager_handle();
  [[maybe_unused]] int* const bits = workspace.take<int>(1);
  check(cublasSetStream(handle, stream));
  check(cublasSetWorkspace(handle, workspace.take<std::byte>(0), scratch_bytes(gemm)));
#if CUBLAS_VERSION >= 130100
  if (is_double) check(cublasSetFixedPointEmulationMantissaBitCountPointer(handle, bits));
#endif
  const std::array scalars = {gemm.alpha, gemm.beta};
  call_gemm_ex<T>(handle, {gemm}, scalars.data(),
                  static_cast<cublasComputeType_t>(is_double ? fixed_point : bf16x9));
}

Route fixed_point_route(Workspace workspace) {
  int bits = 0;
  check(cudaMemcpy(&bits, workspace.take<int>(1), sizeof bits, cudaMemcpyDeviceToHost));
  if (bits <= 0) return {"native, as cuBLAS declined to emulate"};
  // How many pairs of slices it multiplies is not published, so there is no ceiling.
  return {.name = fmt::format("fixed point, {} bits", bits),
          .products = std::max(ceil_div(bits + 1, 8), 2) * 1.0};
}

template <class T>
Plan plan(const Gemm<T>& gemm) {
  Plan made{.workspace_bytes = Workspace::alignment + scratch_bytes(gemm),
            .run = [gemm](Workspace workspace, StreamHandle stream) { run(gemm, workspace, stream); }};
  if constexpr (std::is_same_v<Real<T>, double>) {
    require_cublas(130100, "f64 emulation");
    made.route_taken = fixed_point_route;
  } else {
    require_cublas(120900, "f32 emulation");
    // Elsewhere it would run natively, without a word.
    int device = 0;
    int major = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
    if (major != 10) throw Unsupported("cuBLAS emulates f32 only on compute capability 10.x");
    made.route = {"BF16x9", "f16_tensor", 9};
  }
  eager_handle();
  return made;
}

const Register<Variant> registration({
    .problem = "gemm",
    .name = "cublas_emulated",
    .summary = "cuBLAS's f32 from bf16, and its f64 from int8",
    .rung = 51,
    .kind = Kind::vendor,
    .emulated = true,
    .min_arch = 80,
    .planners = gemm_planners(BlasTypes{}, [](const auto& gemm) { return plan(gemm); }),
});

}  // namespace
}  // namespace podium
