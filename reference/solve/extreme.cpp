#include "reference/solve/extreme.hpp"

#include <algorithm>
#include <complex>
#include <limits>
#include <vector>

#include "harness/base/parallel.hpp"
#include "harness/core/dtype.hpp"
#include "reference/svd/arithmetic.hpp"

namespace podium {
namespace {

static_assert(std::numeric_limits<long double>::max_exponent >=
              8 * std::numeric_limits<double>::max_exponent);

/// [A B] in a type whose range no elimination of doubles leaves.
template <class T>
class ExtendedSystem {
  using Long = std::conditional_t<is_complex<T>, std::complex<long double>, long double>;

 public:
  ExtendedSystem(MatrixView<const T> a, MatrixView<const T> b)
      : n_(a.rows), width_(a.cols + b.cols), values_(n_ * width_) {
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j < width_; ++j) {
        const T value = j < n_ ? a(i, j) : b(i, j - n_);
        if constexpr (is_complex<T>) {
          at(i, j) = {value.re, value.im};
        } else {
          at(i, j) = value;
        }
      }
    }
  }

  std::int32_t eliminate(std::int32_t* pivots) {
    const auto size = [](Long x) { return std::fabs(std::real(x)) + std::fabs(std::imag(x)); };
    std::int32_t info = 0;
    for (Index k = 0; k < n_; ++k) {
      Index pivot = k;
      for (Index i = k + 1; i < n_; ++i) pivot = size(at(i, k)) > size(at(pivot, k)) ? i : pivot;
      pivots[k] = static_cast<std::int32_t>(pivot);
      if (pivot != k) std::swap_ranges(&at(k, 0), &at(k, 0) + width_, &at(pivot, 0));
      if (at(k, k) == Long{}) {
        if (info == 0) info = static_cast<std::int32_t>(k + 1);
        continue;
      }
      parallel_for(n_ - k - 1, width_ - k, [&](Index begin, Index end) {
        for (Index i = k + 1 + begin; i < k + 1 + end; ++i) subtract_row(i, k, k + 1, at(i, k) /= at(k, k));
      });
    }
    return info;
  }

  void substitute() {
    for (Index i = n_ - 1; i >= 0; --i) {
      for (Index k = i + 1; k < n_; ++k) subtract_row(i, k, n_, at(i, k));
      for (Index j = n_; j < width_; ++j) at(i, j) /= at(i, i);
    }
  }

  void round_to(MatrixView<T> result, Index first_column) {
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j < result.cols; ++j) {
        const Long value = at(i, first_column + j);
        result(i, j) = convert<T>(
            Complex64{static_cast<double>(std::real(value)), static_cast<double>(std::imag(value))});
      }
    }
  }

 private:
  Long& at(Index i, Index j) { return values_[i * width_ + j]; }

  void subtract_row(Index to, Index from, Index first_column, Long factor) {
    for (Index j = first_column; j < width_; ++j) at(to, j) -= factor * at(from, j);
  }

  Index n_;
  Index width_;
  std::vector<Long> values_;
};

}  // namespace

template <class T>
bool stays_in_range(MatrixView<const T> a, MatrixView<const T> b, MatrixView<const T> factors) {
  using Limits = std::numeric_limits<Real<T>>;
  constexpr Real<T> least = Limits::min() / Limits::epsilon();
  const Index n = a.rows;
  std::vector<Real<T>> sizes(2 * n + b.cols);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) sizes[i] = std::max(sizes[i], largest_part(a(i, j)));
    sizes[n + i] = largest_part(factors(i, i));
    for (Index j = 0; j < b.cols; ++j) sizes[2 * n + j] = std::max(sizes[2 * n + j], largest_part(b(i, j)));
  }
  std::erase(sizes, 0);
  if (sizes.empty()) return true;
  const auto [smallest, largest] = std::ranges::minmax(sizes);
  return smallest >= least && largest <= 1 / least && smallest / largest >= least;
}

template <class T>
std::int32_t extended_lu(MatrixView<const T> a, MatrixView<T> factors, std::int32_t* pivots) {
  ExtendedSystem<T> system(a, {});
  system.eliminate(pivots);
  system.round_to(factors, 0);
  // A pivot may also have been rounded to zero.
  for (Index k = 0; k < a.rows; ++k) {
    if (factors(k, k) == T{}) return static_cast<std::int32_t>(k + 1);
  }
  return 0;
}

template <class T>
std::int32_t extended_solve(MatrixView<const T> a, MatrixView<const T> b, MatrixView<T> x) {
  ExtendedSystem<T> system(a, b);
  std::vector<std::int32_t> pivots(a.rows);
  if (const std::int32_t info = system.eliminate(pivots.data())) return info;
  system.substitute();
  system.round_to(x, a.cols);
  return 0;
}

#define PODIUM_INSTANTIATE(T)                                                                  \
  template bool stays_in_range(MatrixView<const T>, MatrixView<const T>, MatrixView<const T>); \
  template std::int32_t extended_lu(MatrixView<const T>, MatrixView<T>, std::int32_t*);        \
  template std::int32_t extended_solve(MatrixView<const T>, MatrixView<const T>, MatrixView<T>);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
