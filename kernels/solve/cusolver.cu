// cuSOLVER's getrf and getrs at their best. They are column-major, so a row-major A is either transposed
// first, or factorised as its own transpose; and cuSOLVER has a 64-bit interface beside the legacy one. The
// fastest is timed.
#include <cusolverDn.h>

#include <vector>

#include "harness/core/registry.hpp"
#include "harness/device/cublas.hpp"
#include "harness/device/launch.cuh"
#include "kernels/gemm/gemm.hpp"
#include "reference/solve/arguments.hpp"

namespace podium {
namespace {

using podium::check;

void check(cusolverStatus_t status, const std::source_location& where = std::source_location::current()) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  const std::string message = at_location("cuSOLVER status " + std::to_string(status), where);
  if (status == CUSOLVER_STATUS_NOT_SUPPORTED || status == CUSOLVER_STATUS_INVALID_VALUE)
    throw Unsupported(message);
  throw std::runtime_error(message);
}

struct Handles {
  Handles() {
    check(cusolverDnCreate(&solver));
    check(cusolverDnCreateParams(&parameters));
  }
  cusolverDnHandle_t solver = nullptr;
  cusolverDnParams_t parameters = nullptr;
};

const Handles& handles() {
  static const Handles made;
  return made;
}

constexpr int tile = 32;

template <class T>
__global__ void transpose_kernel(MatrixView<const T> from, MatrixView<T> to) {
  __shared__ T staged[tile][tile + 1];
  const Index top = blockIdx.x / ceil_div(from.cols, tile) * tile;
  const Index left = blockIdx.x % ceil_div(from.cols, tile) * tile;
  for (unsigned i = threadIdx.y; i < tile; i += blockDim.y) {
    if (top + i < from.rows && left + threadIdx.x < from.cols)
      staged[i][threadIdx.x] = from(top + i, left + threadIdx.x);
  }
  __syncthreads();
  for (unsigned j = threadIdx.y; j < tile; j += blockDim.y) {
    if (left + j < to.rows && top + threadIdx.x < to.cols)
      to(left + j, top + threadIdx.x) = staged[threadIdx.x][j];
  }
}

template <class T>
void transpose(MatrixView<T> from, MatrixView<T> to, StreamHandle stream) {
  launch(transpose_kernel<T>, {ceil_div(from.rows, tile) * ceil_div(from.cols, tile), {tile, 8}, stream},
         from, to);
}

/// The legacy routines for T.
template <class T>
struct Legacy {
  template <class... Routines>
  static constexpr auto pick(Routines... routines) {
    return std::get<static_cast<std::size_t>(dtype_of<T>())>(std::tuple(routines...));
  }
  using Element = decltype(pick(float{}, double{}, cuComplex{}, cuDoubleComplex{}));
  static constexpr auto size = pick(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize,
                                    cusolverDnCgetrf_bufferSize, cusolverDnZgetrf_bufferSize);
  static constexpr auto getrf = pick(cusolverDnSgetrf, cusolverDnDgetrf, cusolverDnCgetrf, cusolverDnZgetrf);
  static constexpr auto getrs = pick(cusolverDnSgetrs, cusolverDnDgetrs, cusolverDnCgetrs, cusolverDnZgetrs);
};

template <class T>
class Cusolver {
  using Element = typename Legacy<T>::Element;

 public:
  Cusolver(const Solve<T>& system, std::size_t routine)
      : system_(system), transposes_a_(routine % 2 == 0), legacy_(routine >= 2) {
    const Index n = system.n();
    const Index ld = transposes_a_ ? n : system.a.ld;
    std::size_t host_bytes = 0;
    if (legacy_) {
      if (n * ld > INT32_MAX) throw Unsupported("too large for the legacy interface");
      int elements = 0;
      check(
          Legacy<T>::size(handles().solver, n, n, reinterpret_cast<Element*>(system.a.data), ld, &elements));
      scratch_bytes_ = elements * sizeof(T);
    } else {
      check(cusolverDnXgetrf_bufferSize(handles().solver, handles().parameters, n, n, type(), system.a.data,
                                        ld, type(), &scratch_bytes_, &host_bytes));
    }
    host_scratch_.resize(host_bytes);
  }

  [[nodiscard]] std::size_t workspace_bytes() const {
    Workspace needed;
    carve(needed);
    return needed.used_bytes();
  }

  void operator()(Workspace workspace, StreamHandle stream) {
    const auto [a, b, pivots, scratch, solve_info] = carve(workspace);
    const Index n = system_.n();
    const cublasOperation_t op = transposes_a_ ? CUBLAS_OP_N : CUBLAS_OP_T;
    auto* const solver = handles().solver;
    check(cusolverDnSetStream(solver, stream));
    if (transposes_a_) transpose(system_.a, a, stream);
    if (transposes_b()) transpose(system_.b, b, stream);
    if (legacy_) {
      auto* const factors = reinterpret_cast<Element*>(a.data);
      auto* const short_pivots = reinterpret_cast<int*>(pivots);
      check(Legacy<T>::getrf(solver, n, n, factors, a.ld, reinterpret_cast<Element*>(scratch), short_pivots,
                             system_.info));
      check(Legacy<T>::getrs(solver, op, n, b.rows, factors, a.ld, short_pivots,
                             reinterpret_cast<Element*>(b.data), n, solve_info));
    } else {
      check(cusolverDnXgetrf(solver, handles().parameters, n, n, type(), a.data, a.ld, pivots, type(),
                             scratch, scratch_bytes_, host_scratch_.data(), host_scratch_.size(),
                             system_.info));
      check(cusolverDnXgetrs(solver, handles().parameters, op, n, b.rows, type(), a.data, a.ld, pivots,
                             type(), b.data, n, solve_info));
    }
    if (transposes_b()) transpose(b, system_.b, stream);
  }

 private:
  struct Buffers {
    MatrixView<T> a;
    MatrixView<T> b;  ///< Column-major.
    Index* pivots;
    std::byte* scratch;
    int* solve_info;
  };

  static cudaDataType type() { return cuda_type(dtype_of<T>()); }
  [[nodiscard]] bool transposes_b() const { return system_.b.ld > 1; }

  Buffers carve(Workspace& workspace) const {
    const Index n = system_.n();
    const Index sides = system_.b.cols;
    return {transposes_a_ ? MatrixView<T>{workspace.take<T>(n * n), n, n, n} : system_.a,
            {transposes_b() ? workspace.take<T>(sides * n) : system_.b.data, sides, n, n},
            workspace.take<Index>(n),
            workspace.take<std::byte>(scratch_bytes_),
            workspace.take<int>(1)};
  }

  Solve<T> system_;
  bool transposes_a_;
  bool legacy_;
  std::size_t scratch_bytes_ = 0;
  std::vector<std::byte> host_scratch_;
};

template <class T>
Plan plan(const Call& call) {
  const Cusolver<T> solver(solve_of<T>(call.operands), call.routine);
  const bool on_f64_tensor = std::is_same_v<Real<T>, double> && card().arch >= 80;
  return {solver.workspace_bytes(), solver, {.ceiling = on_f64_tensor ? "f64_tensor" : core_ceiling<T>}};
}

const Register<Variant> registration({
    .problem = "solve",
    .name = "cusolver",
    .summary = "the fastest form of cuSOLVER's getrf and getrs",
    .rung = 50,
    .kind = Kind::vendor,
    .routines = {"transpose, Xgetrf, Xgetrs", "Xgetrf and Xgetrs on the transpose", "transpose, getrf, getrs",
                 "getrf and getrs on the transpose"},
    .planners = for_types(BlasTypes{}, []<class T>(const Call& call) { return plan<T>(call); }),
});

const Register<Library> library({"cusolver", [] { return library_version(cusolverGetProperty); }});

}  // namespace
}  // namespace podium
