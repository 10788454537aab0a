// What OpenBLAS knows about itself, and how fast it is here.
#include <cblas.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "harness/base/host.hpp"
#include "harness/base/parallel.hpp"
#include "harness/base/stopwatch.hpp"
#include "reference/openblas.hpp"

namespace podium {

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
