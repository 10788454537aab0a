// The Gram route for 32-bit types. With M the scaled A, transposed if A is wide, the eigenvectors V of M^H·M
// in 64 bits make the columns of M·V orthogonal, and a Householder QR of M·V gives the other factor and s.
// Squaring costs 1e-8 of the largest singular value, which is below 32-bit rounding. The products are
// Podium's; the eigensolver and the QR are cuSOLVER's, and they are the limit. Every matrix here holds its
// vectors as rows, which cuSOLVER reads as columns.
#include <vector>

#include "harness/core/registry.hpp"
#include "kernels/common/cusolver.hpp"
#include "kernels/common/transpose.cuh"
#include "kernels/gemm/gemm.hpp"
#include "kernels/svd/scale.cuh"

namespace podium {
namespace {

constexpr int threads = 256;

/// The first `count` rows in `order`, each conjugated or else times its phase. Any further rows follow as
/// they are.
template <class T>
struct Sorted {
  MatrixView<const T> rows;
  const int* order;
  Index count;
  const T* phases;

  __device__ T operator()(Index i, Index j) const {
    if (i >= count) return rows(i, j);
    return phases == nullptr ? conjugate(rows(order[i], j)) : phases[order[i]] * rows(order[i], j);
  }
};

template <class T>
__global__ void diagonal_kernel(MatrixView<const T> r, double* values, T* phases) {
  const Index i = grid_thread();
  if (i >= r.rows) return;
  const auto x = convert<Wide<T>>(r(i, i));
  values[i] = sqrt(squared(x));
  phases[i] = convert<T>(values[i] > 0 ? scaled(x, 1 / values[i]) : convert<Wide<T>>(1.0));
}

__global__ void sort_kernel(const double* values, Index count, int* order) {
  const Index i = grid_warp();
  if (i >= count) return;
  const int rank = descending_rank(values, count, i);
  if (lane_index() == 0) order[rank] = static_cast<int>(i);
}

template <class T>
__global__ void conclude_kernel(Svd<T> svd, const Scale* scale, const double* values, const int* order,
                                const int* eigen_info) {
  if (!scale->finite() || !std::isfinite(scale->undone<Real<T>>(values[order[0]]))) {
    report_failure(svd, info_not_finite);
  } else if (*eigen_info != 0) {
    report_failure(svd, info_not_converged);
  } else {
    for (Index i = grid_thread(); i < svd.shorter(); i += grid_threads())
      svd.s[i] = scale->undone<Real<T>>(values[order[i]]);
    if (grid_thread() == 0) *svd.info = 0;
  }
}

template <class T>
class Gram {
  using W = Wide<T>;
  static constexpr auto size_q =
      for_blas_type<T>(cusolverDnSorgqr_bufferSize, 0, cusolverDnCungqr_bufferSize);
  static constexpr auto form_q = for_blas_type<T>(cusolverDnSorgqr, 0, cusolverDnCungqr);

 public:
  explicit Gram(const Svd<T>& svd) : svd_(svd), k_(svd.shorter()), n_(svd.longer()) {
    if (n_ * n_ > INT32_MAX) throw Unsupported("too large for cuSOLVER's 32-bit sizes");
    auto [solver, parameters] = cusolver_handles();
    Workspace empty;
    const Buffers b = carve(empty);
    std::array<std::size_t, 2> device_bytes{};
    std::array<std::size_t, 2> host_bytes{};
    check(cusolverDnXsyevd_bufferSize(solver, parameters, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
                                      k_, type<W>(), nullptr, k_, CUDA_R_64F, nullptr, type<W>(),
                                      device_bytes.data(), host_bytes.data()));
    check(cusolverDnXgeqrf_bufferSize(solver, parameters, n_, k_, type<T>(), nullptr, n_, type<T>(), nullptr,
                                      type<T>(), &device_bytes[1], &host_bytes[1]));
    check(size_q(solver, n_, n_, k_, nullptr, n_, nullptr, &q_elements_));
    scratch_bytes_ = std::max({device_bytes[0], device_bytes[1], q_elements_ * sizeof(T),
                               plan_gram(b).workspace_bytes, plan_image(b).workspace_bytes});
    host_scratch_.resize(std::ranges::max(host_bytes));
  }

  [[nodiscard]] std::size_t workspace_bytes() const {
    Workspace needed;
    carve(needed);
    return needed.used_bytes();
  }

  void operator()(Workspace workspace, StreamHandle stream) {
    const Buffers b = carve(workspace);
    auto [solver, parameters] = cusolver_handles();
    const bool tall = svd_.m() > svd_.n();
    check(cusolverDnSetStream(solver, stream));

    find_scale(svd_.a, b.scale, stream);
    fill(b.m, ScaledInput<T>{svd_.a, b.scale}, tall, stream);
    fill(b.wide, Converted<W, T>{b.m}, false, stream);
    if (is_complex<T>) fill(b.conjugates, Converted<W, T>{b.m, true}, false, stream);
    plan_gram(b).run(Workspace(b.scratch), stream);
    check(cusolverDnXsyevd(solver, parameters, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, k_,
                           type<W>(), b.gram.data, k_, CUDA_R_64F, b.values, type<W>(), b.scratch,
                           scratch_bytes_, host_scratch_.data(), host_scratch_.size(), b.infos));

    fill(b.v, Converted<T, W>{b.gram}, false, stream);
    plan_image(b).run(Workspace(b.scratch), stream);
    check(cusolverDnXgeqrf(solver, parameters, n_, k_, type<T>(), b.q.data, n_, type<T>(), b.taus, type<T>(),
                           b.scratch, scratch_bytes_, host_scratch_.data(), host_scratch_.size(),
                           b.infos + 1));
    launch(diagonal_kernel<T>, {ceil_div(k_, threads), threads, stream}, b.q.block(0, 0, k_, k_), b.values,
           b.phases);
    // orgqr writes the further columns, but a NaN in them would survive its products with zero.
    check(cudaMemsetAsync(&b.q(k_, 0), 0, (n_ - k_) * n_ * sizeof(T), stream));
    check(form_q(solver, n_, n_, k_, as_cuda(b.q.data), n_, as_cuda(b.taus),
                 as_cuda(reinterpret_cast<T*>(b.scratch)), q_elements_, b.infos + 1));

    launch(sort_kernel, {ceil_div(k_ * 32, threads), threads, stream}, b.values, k_, b.order);
    fill(tall ? svd_.u : svd_.vh, Sorted<T>{b.q, b.order, k_, b.phases}, tall, stream);
    fill(tall ? svd_.vh : svd_.u, Sorted<T>{b.v, b.order, k_, nullptr}, !tall, stream);
    launch(conclude_kernel<T>, {blocks_to_stride(n_ * 32, threads), threads, stream}, svd_, b.scale, b.values,
           b.order, b.infos);
  }

 private:
  struct Buffers {
    MatrixView<T> m, v, q;
    MatrixView<W> wide, conjugates, gram;
    T* taus;
    T* phases;
    double* values;
    int* order;
    int* infos;
    Scale* scale;
    std::byte* scratch;
  };

  template <class E>
  static cudaDataType type() {
    return cuda_type(dtype_of<E>());
  }

  Buffers carve(Workspace& workspace) const {
    const auto tight = [&]<class E>(E /*element*/, Index rows, Index cols) {
      return MatrixView<E>{workspace.take<E>(rows * cols), rows, cols, cols};
    };
    const MatrixView<W> wide = tight(W{}, k_, n_);
    return {tight(T{}, k_, n_),
            tight(T{}, k_, k_),
            tight(T{}, n_, n_),
            wide,
            is_complex<T> ? tight(W{}, k_, n_) : wide,
            tight(W{}, k_, k_),
            workspace.take<T>(k_),
            workspace.take<T>(k_),
            workspace.take<double>(k_),
            workspace.take<int>(k_),
            workspace.take<int>(2),
            workspace.take<Scale>(1),
            workspace.take<std::byte>(scratch_bytes_)};
  }

  /// Negated, so that the largest singular value comes first.
  static Plan plan_gram(const Buffers& b) {
    return plan_best_gemm(
        make_gemm<W>(b.wide, Op::none, b.conjugates, Op::transpose, b.gram, convert<W>(-1.0)),
        {.allow_emulation = false});
  }

  static Plan plan_image(const Buffers& b) {
    return plan_best_gemm(make_gemm<T>(b.v, Op::none, b.m, Op::none, b.q.block(0, 0, b.m.rows, b.m.cols)),
                          {.allow_emulation = false});
  }

  Svd<T> svd_;
  Index k_;
  Index n_;
  int q_elements_ = 0;
  std::size_t scratch_bytes_ = 0;
  std::vector<std::byte> host_scratch_;
};

const Register<Variant> registration({
    .problem = "svd",
    .name = "gram",
    .summary = "eigenvectors of A^H·A in 64 bits, then a QR, both by cuSOLVER",
    .rung = 20,
    .kind = Kind::own_on_vendor,
    .planners = for_types(Types<float, Complex32>{},
                          []<class T>(const Call& call) -> Plan {
                            const Gram<T> gram(svd_of<T>(call.operands));
                            return {gram.workspace_bytes(), gram, {.ceiling = core_ceiling<T>}};
                          }),
});

}  // namespace
}  // namespace podium
