// cuSOLVER's getrf and getrs at their best. They are column-major, so a row-major A is either transposed
// first, or factorised as its own transpose; and cuSOLVER has a 64-bit interface beside the legacy one. The
// fastest is timed. A batch gets cuBLAS's batched routines in the same two ways, or else a loop.
#include <vector>

#include "harness/core/batch.hpp"
#include "harness/core/registry.hpp"
#include "harness/device/resources.hpp"
#include "kernels/common/batch.hpp"
#include "kernels/common/cusolver.hpp"
#include "kernels/common/transpose.cuh"
#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

constexpr std::size_t first_batched_routine = 4;

template <class T>
void transpose(MatrixView<T> from, MatrixView<T> to, StreamHandle stream) {
  fill(to, from, true, stream);
}

/// The legacy routines for T.
template <class T>
struct Legacy {
  static constexpr auto size = for_blas_type<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize,
                                                cusolverDnCgetrf_bufferSize, cusolverDnZgetrf_bufferSize);
  static constexpr auto getrf =
      for_blas_type<T>(cusolverDnSgetrf, cusolverDnDgetrf, cusolverDnCgetrf, cusolverDnZgetrf);
  static constexpr auto getrs =
      for_blas_type<T>(cusolverDnSgetrs, cusolverDnDgetrs, cusolverDnCgetrs, cusolverDnZgetrs);
};

template <class T>
class Cusolver {
 public:
  Cusolver(const Solve<T>& system, std::size_t routine)
      : system_(system), transposes_a_(routine % 2 == 0), legacy_(routine >= 2) {
    const Index n = system.n();
    const Index ld = transposes_a_ ? n : system.a.ld;
    std::size_t host_bytes = 0;
    if (legacy_) {
      if (n * ld > INT32_MAX) throw Unsupported("too large for the legacy interface");
      int elements = 0;
      check(Legacy<T>::size(cusolver_handles().solver, n, n, as_cuda(system.a.data), ld, &elements));
      scratch_bytes_ = elements * sizeof(T);
    } else {
      check(cusolverDnXgetrf_bufferSize(cusolver_handles().solver, cusolver_handles().parameters, n, n,
                                        type(), system.a.data, ld, type(), &scratch_bytes_, &host_bytes));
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
    auto* const solver = cusolver_handles().solver;
    check(cusolverDnSetStream(solver, stream));
    if (transposes_a_) transpose(system_.a, a, stream);
    if (transposes_b()) transpose(system_.b, b, stream);
    if (legacy_) {
      auto* const factors = as_cuda(a.data);
      auto* const short_pivots = reinterpret_cast<int*>(pivots);
      check(Legacy<T>::getrf(solver, n, n, factors, a.ld, as_cuda(reinterpret_cast<T*>(scratch)),
                             short_pivots, system_.info));
      check(Legacy<T>::getrs(solver, op, n, b.rows, factors, a.ld, short_pivots, as_cuda(b.data), n,
                             solve_info));
    } else {
      check(cusolverDnXgetrf(solver, cusolver_handles().parameters, n, n, type(), a.data, a.ld, pivots,
                             type(), scratch, scratch_bytes_, host_scratch_.data(), host_scratch_.size(),
                             system_.info));
      check(cusolverDnXgetrs(solver, cusolver_handles().parameters, op, n, b.rows, type(), a.data, a.ld,
                             pivots, type(), b.data, n, solve_info));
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
Route route_of() {
  return {.ceiling = std::is_same_v<Real<T>, double> && card().arch >= 80 ? "f64_tensor" : core_ceiling<T>};
}

template <class T>
Plan plan(const Call& call) {
  if (call.routine >= first_batched_routine) throw Unsupported("that routine is for batches");
  const Cusolver<T> solver(solve_of<T>(call.operands), call.routine);
  return {solver.workspace_bytes(), solver, route_of<T>()};
}

/// cuBLAS takes lists of the members' addresses. A caller would keep them, so they are made off the clock.
template <class T>
class Addresses {
 public:
  auto* const* of(const Members<T>& members) {
    if (members.first.data != first_) {
      std::vector<T*> addresses(members.count);
      for (Index i = 0; i < members.count; ++i) addresses[i] = members[i].data;
      const std::size_t bytes = addresses.size() * sizeof(T*);
      check(cudaMemcpy(list_.reserve(bytes), static_cast<const void*>(addresses.data()), bytes,
                       cudaMemcpyHostToDevice));
      check(cudaStreamSynchronize(cudaStreamLegacy));
      first_ = members.first.data;
    }
    return list_.data<decltype(as_cuda(first_))>();
  }

 private:
  DeviceBuffer list_;
  T* first_ = nullptr;
};

template <class T>
Plan plan_batch(const Call& call) {
  if (call.routine < first_batched_routine) {
    require_short_loop(call);
    return plan_in_turn(plan<T>, call);
  }
  const Batch<Solve<T>> batch = batch_of(call, solve_of<T>);
  const Members<T> given_a{batch.first.a, batch.count, batch.strides[0]};
  const Members<T> given_b{batch.first.b, batch.count, batch.strides[1]};
  if (batch.count * std::max(given_a.stride, given_b.stride) > INT32_MAX)
    throw Unsupported("too large for the 32-bit interface");
  if (batch.strides[2] != 1) throw Unsupported("it writes the statuses side by side");
  const bool transposes_a = call.routine == first_batched_routine;
  const bool transposes_b = given_b.first.ld > 1;
  const auto n = static_cast<int>(batch.first.n());
  const auto count = static_cast<int>(batch.count);
  const auto carve = [=](Workspace& workspace) {
    const auto room = [&](Index rows) {
      return Members<T>{{workspace.take<T>(count * rows * n), rows, n, n}, count, rows * n};
    };
    const Members<T> a = transposes_a ? room(n) : given_a;
    const Members<T> b = transposes_b ? room(given_b.first.cols) : given_b;
    return std::tuple(a, b, workspace.take<int>(count * n));
  };
  Workspace needed;
  carve(needed);
  const auto lists = std::make_shared<std::array<Addresses<T>, 2>>();
  const auto run = [=](Workspace workspace, StreamHandle stream) {
    const auto [a, b, pivots] = carve(workspace);
    const auto ld = static_cast<int>(a.first.ld);
    int refusal = 0;
    check(cublasSetStream(cublas_handle(), stream));
    if (transposes_a) copy_members<T, T>(given_a, a, {.transposed = true}, stream);
    if (transposes_b) copy_members<T, T>(given_b, b, {.transposed = true}, stream);
    check(
        for_blas_type<T>(cublasSgetrfBatched, cublasDgetrfBatched, cublasCgetrfBatched, cublasZgetrfBatched)(
            cublas_handle(), n, lists->front().of(a), ld, pivots, batch.first.info, count));
    check(for_blas_type<T>(cublasSgetrsBatched, cublasDgetrsBatched, cublasCgetrsBatched,
                           cublasZgetrsBatched)(cublas_handle(), transposes_a ? CUBLAS_OP_N : CUBLAS_OP_T, n,
                                                static_cast<int>(given_b.first.cols), lists->front().of(a),
                                                ld, pivots, lists->back().of(b), n, &refusal, count));
    if (transposes_b) copy_members<T, T>(b, given_b, {.transposed = true}, stream);
  };
  return {needed.used_bytes(), run, route_of<T>()};
}

const Register<Variant> registration({
    .problem = "solve",
    .name = "cusolver",
    .summary = "the fastest form of cuSOLVER's getrf and getrs",
    .rung = 50,
    .kind = Kind::vendor,
    .routines = {"transpose, Xgetrf, Xgetrs", "Xgetrf and Xgetrs on the transpose", "transpose, getrf, getrs",
                 "getrf and getrs on the transpose", "transpose, getrfBatched, getrsBatched",
                 "getrfBatched and getrsBatched on the transpose"},
    .planners = for_types(BlasTypes{}, []<class T>(const Call& call) { return plan<T>(call); }),
    .batches = batches_for(BlasTypes{}, []<class T>(const Call& call) { return plan_batch<T>(call); }),
});

const Register<Library> library({"cusolver", [] { return library_version(cusolverGetProperty); }});

}  // namespace
}  // namespace podium
