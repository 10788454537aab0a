#include "reference/solve/conditioning.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "reference/lapacke.hpp"

namespace podium {
namespace {

std::span<double> row_of(FileMatrix& matrix, std::int64_t row) {
  const std::size_t length = matrix.values.size() / matrix.rows;
  return std::span(matrix.values).subspan(row * length, length);
}

/// Of the largest value; 0 if all are zero.
int exponent_of(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::fabs(value));
  return largest == 0 ? 0 : std::ilogb(largest);
}

/// A by columns, each scaled by a power of two so that its largest part is from 1 to 2.
std::vector<double> scaled_columns(const FileMatrix& a) {
  constexpr std::int64_t band = 32;
  const std::int64_t n = a.rows;
  const std::int64_t parts = a.is_complex ? 2 : 1;
  std::vector<double> columns(a.values.size());
  for (std::int64_t left = 0; left < n; left += band) {
    for (std::int64_t i = 0; i < n; ++i) {
      for (std::int64_t j = left; j < std::min(left + band, n); ++j) {
        std::copy_n(&a.values[(i * n + j) * parts], parts, &columns[(j * n + i) * parts]);
      }
    }
  }
  for (std::int64_t j = 0; j < n; ++j) {
    const std::span column = std::span(columns).subspan(j * n * parts, n * parts);
    const int exponent = exponent_of(column);
    for (double& value : column) value = std::ldexp(value, -exponent);
  }
  return columns;
}

template <class T>
Conditioning estimate(T* columns, int n, double epsilon, auto lange, auto getrf, auto gecon) {
  const double norm = lange(LAPACK_COL_MAJOR, '1', n, n, columns, n);
  std::vector<lapack_int> swaps(n);
  double reciprocal = 0;
  if (getrf(LAPACK_COL_MAJOR, n, n, columns, n, swaps.data()) == 0) {
    gecon(LAPACK_COL_MAJOR, '1', n, columns, n, norm, &reciprocal);
  }

  std::vector<double> pivots(n);
  for (std::size_t k = 0; k < pivots.size(); ++k) pivots[k] = std::abs(columns[k * (n + 1)]);
  const double noise = std::max(std::ranges::min(pivots), 16 * std::sqrt(n) * epsilon);
  const auto weak = std::ranges::find_if(pivots, [&](double pivot) { return !(pivot > noise); });
  return {.condition = reciprocal > 0 ? 1 / reciprocal : std::numeric_limits<double>::infinity(),
          .weak_column = weak - pivots.begin() + 1,
          .pivot_is_zero = weak != pivots.end() && *weak == 0};
}

}  // namespace

bool balance_rows(FileMatrix& a, FileMatrix& b, bool is_single) {
  constexpr int usual_spread = 4;
  const int usual_exponent = is_single ? 60 : 500;
  std::vector<int> exponents(a.rows);
  for (std::int64_t i = 0; i < a.rows; ++i) exponents[i] = exponent_of(row_of(a, i));
  const auto [least, most] = std::ranges::minmax(exponents);
  if (most - least <= usual_spread && std::max(most, -least) <= usual_exponent) return false;

  const double largest = is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const auto survives = [&](double value) {
      const double scaled = std::ldexp(value, -exponents[i]);
      if (std::fabs(scaled) > largest) return false;
      return std::ldexp(is_single ? static_cast<float>(scaled) : scaled, exponents[i]) == value;
    };
    if (!std::ranges::all_of(row_of(a, i), survives) || !std::ranges::all_of(row_of(b, i), survives))
      return false;
  }
  for (std::int64_t i = 0; i < a.rows; ++i) {
    for (FileMatrix* matrix : {&a, &b}) {
      for (double& value : row_of(*matrix, i)) value = std::ldexp(value, -exponents[i]);
    }
  }
  return true;
}

Conditioning estimate_conditioning(const FileMatrix& a, double epsilon) {
  std::vector<double> columns = scaled_columns(a);
  const auto n = static_cast<int>(a.rows);
  if (!a.is_complex)
    return estimate(columns.data(), n, epsilon, LAPACKE_dlange, LAPACKE_dgetrf, LAPACKE_dgecon);
  return estimate(reinterpret_cast<std::complex<double>*>(columns.data()), n, epsilon, LAPACKE_zlange,
                  LAPACKE_zgetrf, LAPACKE_zgecon);
}

}  // namespace podium
