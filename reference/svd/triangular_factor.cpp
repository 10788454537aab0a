#include "reference/svd/triangular_factor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "harness/base/error.hpp"
#include "reference/lapacke.hpp"

namespace podium {

FileMatrix triangular_factor(FileMatrix a) {
  const std::int64_t longer = std::max(a.rows, a.cols);
  const std::int64_t n = std::min(a.rows, a.cols);
  if (longer > std::numeric_limits<lapack_int>::max()) {
    throw UsageError(
        fmt::format("{} is {}x{}, which is beyond LAPACK's 32-bit sizes", a.name, a.rows, a.cols));
  }
  // Subnormal sums would lose digits.
  const double largest = std::fabs(std::ranges::max(a.values, {}, [](double x) { return std::fabs(x); }));
  const int exponent = largest == 0 ? 0 : std::ilogb(largest);
  for (double& value : a.values) value = std::ldexp(value, -exponent);

  // Read by columns, a wide matrix is its own tall transpose.
  const bool is_tall = a.rows >= a.cols;
  const std::int64_t parts = a.is_complex ? 2 : 1;
  std::vector<double> reflectors(n * parts);
  const auto factorise = [&]<class T>(auto geqrf, T* values) {
    return geqrf(is_tall ? LAPACK_ROW_MAJOR : LAPACK_COL_MAJOR, longer, n, values, a.cols,
                 reinterpret_cast<T*>(reflectors.data()));
  };
  const lapack_int info =
      a.is_complex ? factorise(LAPACKE_zgeqrf, reinterpret_cast<std::complex<double>*>(a.values.data()))
                   : factorise(LAPACKE_dgeqrf, a.values.data());
  if (info != 0) throw MachineError(fmt::format("LAPACK's QR failed with the status {}", info));

  FileMatrix r{"the R of " + a.name, n, n, a.is_complex, std::vector<double>(n * n * parts)};
  for (std::int64_t i = 0; i < n; ++i) {
    for (std::int64_t j = i; j < n; ++j) {
      std::copy_n(&a.values[(is_tall ? i * a.cols + j : j * a.cols + i) * parts], parts,
                  &r.values[(i * n + j) * parts]);
    }
  }
  for (double& value : r.values) {
    value = std::ldexp(value, exponent);
    if (std::isinf(value)) throw NoAnswer("the largest singular value overflows the type");
  }
  return r;
}

}  // namespace podium
