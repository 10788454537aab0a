#include "reference/openblas.hpp"

#include <complex>

// NOLINTBEGIN(readability-identifier-naming): lapacke.h looks for these names.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <cblas.h>
#include <fmt/format.h>
#include <lapacke.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "harness/core/parallel.hpp"
#include "harness/core/stopwatch.hpp"
#include "harness/measure/host.hpp"

namespace podium {
namespace {

/// The one of four routines that takes T.
template <class T, class S, class D, class C, class Z>
auto pick(S s, D d, C c, Z z) {
  return std::get<static_cast<std::size_t>(dtype_of<T>())>(std::tuple(s, d, c, z));
}

template <class T>
using Lapack = std::conditional_t<is_complex<T>, std::complex<Real<T>>, T>;

template <class T>
auto blas_scalar(const T& x) {
  if constexpr (is_complex<T>) {
    return &x;
  } else {
    return x;
  }
}

int narrow(Index x) { return static_cast<int>(x); }

}  // namespace

template <class T>
void blas_gemm(const Gemm<T>& gemm) {
  pick<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
      CblasRowMajor, gemm.a.k_contiguous ? CblasNoTrans : CblasTrans,
      gemm.b.k_contiguous ? CblasTrans : CblasNoTrans, narrow(gemm.m()), narrow(gemm.n()), narrow(gemm.k()),
      blas_scalar(gemm.alpha), gemm.a.data, narrow(gemm.a.ld), gemm.b.data, narrow(gemm.b.ld),
      blas_scalar(gemm.beta), gemm.c.data, narrow(gemm.c.ld));
}

template <class T>
int lapack_getrf(T* a, Index n, Index ld, std::int32_t* pivots) {
  return pick<T>(LAPACKE_sgetrf_work, LAPACKE_dgetrf_work, LAPACKE_cgetrf_work, LAPACKE_zgetrf_work)(
      LAPACK_COL_MAJOR, narrow(n), narrow(n), reinterpret_cast<Lapack<T>*>(a), narrow(ld), pivots);
}

template <class T>
void lapack_getrs(bool transposed, const T* a, Index n, Index ld, const std::int32_t* pivots, T* b,
                  Index columns) {
  pick<T>(LAPACKE_sgetrs_work, LAPACKE_dgetrs_work, LAPACKE_cgetrs_work, LAPACKE_zgetrs_work)(
      LAPACK_COL_MAJOR, transposed ? 'T' : 'N', narrow(n), narrow(columns),
      reinterpret_cast<const Lapack<T>*>(a), narrow(ld), pivots, reinterpret_cast<Lapack<T>*>(b), narrow(n));
}

#define PODIUM_INSTANTIATE(T)                                                    \
  template void blas_gemm(const Gemm<T>&);                                       \
  template int lapack_getrf(std::add_pointer_t<T>, Index, Index, std::int32_t*); \
  template void lapack_getrs(bool, const T*, Index, Index, const std::int32_t*, std::add_pointer_t<T>, Index);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

std::string openblas_description() {
  const std::string config = openblas_get_config();  // "OpenBLAS 0.3.26 DYNAMIC_ARCH ..."
  const std::size_t start = config.find(' ') + 1;
  return fmt::format("{} {}, {} threads", config.substr(start, config.find(' ', start) - start),
                     openblas_get_corename(), openblas_get_num_threads());
}

std::string core_mismatch(const std::string& core, bool cpu_has_avx2, bool cpu_has_avx512) {
  std::string name = core;
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  const bool uses_avx512 = name == "skylakex" || name == "cooperlake" || name == "sapphirerapids";
  const bool uses_avx2 = uses_avx512 || name == "haswell" || name == "zen" || name == "excavator";
  if ((uses_avx2 || !cpu_has_avx2) && (uses_avx512 || !cpu_has_avx512)) return "";
  return fmt::format(
      "OpenBLAS runs its {} kernels, which leave this CPU's {} unused, so speed-ups over it are inflated. "
      "Install a newer OpenBLAS (conda-forge has one), and unset OPENBLAS_CORETYPE if it is set.",
      core, cpu_has_avx512 ? "AVX-512" : "AVX2");
}

std::string openblas_warning() {
  std::string warning = core_mismatch(openblas_get_corename(), cpu_has("avx2"), cpu_has("avx512vl"));
  if (openblas_get_num_threads() == 1 && usable_threads() > 1) {
    warning += fmt::format(
        "{}OpenBLAS runs on one of {} processors, so speed-ups over it are inflated. "
        "Unset OPENBLAS_NUM_THREADS and OMP_NUM_THREADS, or install a threaded OpenBLAS.",
        warning.empty() ? "" : " ", usable_threads());
  }
  return warning;
}

double host_f64_flops() {
  static const double rate = [] {
    constexpr Index n = 1024;
    const std::vector<double> input(n * n, 0.3);
    std::vector<double> output(n * n);
    const MatrixView<const double> square{input.data(), n, n, n};
    const auto gemm = make_gemm<double>(square, Op::none, square, Op::none, {output.data(), n, n, n});
    blas_gemm(gemm);
    const Stopwatch clock;
    blas_gemm(gemm);
    return 2.0 * n * n * n / clock.elapsed_s();
  }();
  return rate;
}

double host_time_s(double flops) { return flops < 4e9 ? 0 : flops / host_f64_flops(); }

}  // namespace podium
