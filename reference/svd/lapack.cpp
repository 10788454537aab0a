// LAPACK reads a row-major A as its transpose. The factors of the transpose, read row-major again, are A's
// own in the opposite order, so nothing is ever transposed.
#include "reference/svd/lapack.hpp"

#include <algorithm>
#include <complex>
#include <memory>
#include <tuple>

#include "harness/base/error.hpp"
#include "reference/lapacke.hpp"
#include "reference/svd/arithmetic.hpp"

namespace podium {
namespace {

enum class Driver : std::uint8_t { gesdd, gesvd };

template <class T>
struct Buffers {
  T* copy = nullptr;
  T* work = nullptr;
  Index work_count = -1;  ///< -1 asks LAPACK for the count.
  Real<T>* real_work = nullptr;
  int* integer_work = nullptr;
};

int narrow(Index x) {
  if (x > INT32_MAX) throw Unsupported("too large for LAPACK's 32-bit sizes");
  return static_cast<int>(x);
}

/// `job` is 'A' for all vectors and 'N' for none.
template <class T>
int call(Driver driver, char job, const Svd<T>& svd, const Buffers<T>& buffers) {
  const auto native = [](T* x) {
    return reinterpret_cast<std::conditional_t<is_complex<T>, std::complex<Real<T>>, T>*>(x);
  };
  const auto pick = [](auto... routines) {
    return std::get<static_cast<std::size_t>(dtype_of<T>())>(std::tuple(routines...));
  };
  const auto invoke = [&](auto routine, auto jobs, auto extra_work) {
    const std::tuple operands(narrow(svd.n()), narrow(svd.m()), native(buffers.copy), narrow(svd.n()), svd.s,
                              native(svd.vh.data), narrow(svd.vh.ld), native(svd.u.data), narrow(svd.u.ld),
                              native(buffers.work), narrow(buffers.work_count));
    return std::apply(routine, std::tuple_cat(std::tuple(LAPACK_COL_MAJOR), jobs, operands, extra_work));
  };
  const auto real_work = [&] {
    if constexpr (is_complex<T>) {
      return std::tuple(buffers.real_work);
    } else {
      return std::tuple();
    }
  }();
  if (driver == Driver::gesdd) {
    return invoke(pick(LAPACKE_sgesdd_work, LAPACKE_dgesdd_work, LAPACKE_cgesdd_work, LAPACKE_zgesdd_work),
                  std::tuple(job), std::tuple_cat(real_work, std::tuple(buffers.integer_work)));
  }
  return invoke(pick(LAPACKE_sgesvd_work, LAPACKE_dgesvd_work, LAPACKE_cgesvd_work, LAPACKE_zgesvd_work),
                std::tuple(job, job), real_work);
}

template <class T>
bool copy_if_finite(MatrixView<const T> a, T* copy) {
  for (Index i = 0; i < a.rows; ++i) std::copy_n(&a(i, 0), a.cols, copy + i * a.cols);
  return std::all_of(copy, copy + a.rows * a.cols, [](T x) { return std::isfinite(largest_part(x)); });
}

template <class T>
class HostSvd {
 public:
  HostSvd(const Svd<T>& svd, char job) : svd_(svd), job_(job) {
    const Index k = svd.shorter();
    const Index vector_work = std::max(5 * k * k + 7 * k, 2 * k * (svd.longer() + k) + k);
    const Index least_work = narrow(job == 'N' ? 7 * k : vector_work);
    real_count_ = is_complex<T> ? least_work : 0;
    for (const Driver driver : {Driver::gesdd, Driver::gesvd}) {
      T asked{};
      call<T>(driver, job, svd, {.work = &asked});
      // The count comes back as a floating-point number, which may have been rounded down.
      work_count_ = std::max<Index>(work_count_, narrow(static_cast<Index>(real_part(asked) * 1.001) + 1));
    }
  }

  [[nodiscard]] std::size_t workspace_bytes() const {
    Workspace needed;
    carve(needed);
    return needed.used_bytes();
  }

  [[nodiscard]] std::int32_t run(Workspace workspace) const {
    const Buffers<T> buffers = carve(workspace);
    for (const Driver driver : {Driver::gesdd, Driver::gesvd}) {
      if (!copy_if_finite(svd_.a, buffers.copy)) return info_not_finite;
      if (call(driver, job_, svd_, buffers) == 0) return std::isfinite(svd_.s[0]) ? 0 : info_not_finite;
    }
    return info_not_converged;
  }

 private:
  Buffers<T> carve(Workspace& workspace) const {
    // OpenBLAS's complex gemv reads one stride past the end of a vector.
    const Index slack = 2 * svd_.longer();
    return {workspace.take<T>(svd_.m() * svd_.n() + slack), workspace.take<T>(work_count_ + slack),
            work_count_, workspace.take<Real<T>>(real_count_), workspace.take<int>(8 * svd_.shorter())};
  }

  Svd<T> svd_;
  char job_;
  Index work_count_ = 0;
  Index real_count_ = 0;
};

auto allocate(std::size_t bytes) { return std::make_unique_for_overwrite<std::byte[]>(bytes); }

}  // namespace

template <class T>
Plan plan_host_svd(const Svd<T>& svd) {
  const HostSvd<T> lapack(svd, 'A');
  return {.workspace_bytes = lapack.workspace_bytes(),
          .run = [=](Workspace workspace, StreamHandle /*stream*/) {
            *svd.info = lapack.run(workspace);
            if (*svd.info == 0) return;
            std::fill_n(svd.s, svd.shorter(), not_a_number<Real<T>>());
            for (const MatrixView<T>& factor : {svd.u, svd.vh}) {
              for (Index i = 0; i < factor.rows; ++i)
                std::fill_n(&factor(i, 0), factor.cols, not_a_number<T>());
            }
          }};
}

template <class T>
void host_svd(const Svd<T>& svd) {
  const Plan plan = plan_host_svd(svd);
  plan.run(Workspace(allocate(plan.workspace_bytes).get()), nullptr);
}

template <class T>
std::vector<Real<T>> host_singular_values(MatrixView<const T> a) {
  std::vector<Real<T>> values(std::min(a.rows, a.cols));
  const HostSvd<T> lapack({.a = a, .s = values.data(), .u = {.ld = 1}, .vh = {.ld = 1}}, 'N');
  if (lapack.run(Workspace(allocate(lapack.workspace_bytes()).get())) != 0) values.clear();
  return values;
}

#define PODIUM_INSTANTIATE(T)                 \
  template Plan plan_host_svd(const Svd<T>&); \
  template void host_svd(const Svd<T>&);      \
  template auto host_singular_values(MatrixView<const T>)->std::vector<decltype(Real<T>())>;
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
