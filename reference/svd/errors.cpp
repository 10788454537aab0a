// No defect is ever formed. Each is applied to a few vectors, factor by factor, so every element of every
// operand takes part, and a check at n = 4096 costs billions of operations where the products cost a
// trillion.
#include "reference/svd/errors.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <random>

#include "harness/base/parallel.hpp"
#include "harness/core/random.hpp"
#include "reference/openblas.hpp"
#include "reference/svd/arithmetic.hpp"

namespace podium {
namespace {

constexpr Index probes = 8;
constexpr int power_steps = 3;  // Each applies the matrix and its adjoint.
/// Each call of OpenBLAS takes a lock, for which the small members of a batch would queue.
constexpr Index most_elements_by_hand = 100;

/// A matrix in 64 bits. A set of vectors is its rows.
template <class W>
struct Dense {
  template <class Entry>
  Dense(Index rows, Index cols, const Entry& entry)
      : memory(std::make_unique_for_overwrite<W[]>(rows * cols)), view{memory.get(), rows, cols, cols} {
    parallel_for(rows, cols, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        for (Index j = 0; j < cols; ++j) view(i, j) = entry(i, j);
      }
    });
  }

  /// This matrix times each of the vectors, or its adjoint times each.
  [[nodiscard]] Dense times(const Dense& vectors, bool adjoint) const {
    const Index count = vectors.view.rows;
    const Index length = adjoint ? view.cols : view.rows;
    if (view.rows * view.cols <= most_elements_by_hand) {
      return {count, length, [&](Index i, Index j) {
                W sum{};
                for (Index p = 0; p < vectors.view.cols; ++p)
                  sum = multiply_add(adjoint ? conjugate(view(p, j)) : view(j, p), vectors.view(i, p), sum);
                return sum;
              }};
    }
    Dense result(count, length, [](Index, Index) { return W{}; });
    if (!adjoint) {
      blas_gemm(make_gemm<W>(vectors.view, Op::none, view, Op::transpose, result.view));
      return result;
    }
    blas_gemm(make_gemm<W>(vectors.conjugated().view, Op::none, view, Op::none, result.view));
    return result.conjugated();
  }

  [[nodiscard]] Dense conjugated() const {
    return {view.rows, view.cols, [&](Index i, Index j) { return conjugate(view(i, j)); }};
  }

  [[nodiscard]] Dense minus(const Dense& other) const {
    return {view.rows, view.cols, [&](Index i, Index j) { return view(i, j) - other.view(i, j); }};
  }

  [[nodiscard]] double length(Index row) const {
    double sum = 0;
    for (Index j = 0; j < view.cols; ++j) sum += squared(view(row, j));
    return std::sqrt(sum);
  }

  std::unique_ptr<W[]> memory;
  MatrixView<W> view;
};

/// NaN wins.
double larger(double x, double y) { return std::isnan(x) || x > y ? x : y; }

/// A matrix that is known by its products.
template <class W>
struct Operator {
  Index rows;
  Index cols;
  std::function<Dense<W>(const Dense<W>&, bool adjoint)> times;

  [[nodiscard]] Dense<W> random_probes() const {
    // Opening the device takes longer than checking a small member of a batch.
    thread_local std::mt19937_64 seeds(std::random_device{}());
    const RandomStream random(seeds(), 0);
    return {probes, rows, [&](Index i, Index j) { return random.uniform<W>(i * rows + j); }};
  }

  [[nodiscard]] double two_norm() const {
    Dense<W> vectors = random_probes();
    double norm = 0;
    for (int step = 0; step < 2 * power_steps; ++step) {
      for (Index i = 0; i < probes; ++i) {
        const double length = vectors.length(i);
        for (Index j = 0; j < vectors.view.cols && length > 0; ++j)
          vectors.view(i, j) = scaled(vectors.view(i, j), 1 / length);
      }
      vectors = times(vectors, step % 2 == 0);
      for (Index i = 0; i < probes; ++i) norm = larger(norm, vectors.length(i));
    }
    return norm;
  }

  [[nodiscard]] std::vector<Index> columns_to_sum() const {
    std::vector<Index> columns(cols);
    std::iota(columns.begin(), columns.end(), 0);
    if (std::max(rows, cols) <= largest_exact_extent) return columns;
    const Dense<W> echoes = times(random_probes(), true);
    std::vector<double> sizes(cols);
    for (Index i = 0; i < probes; ++i) {
      for (Index j = 0; j < cols; ++j) sizes[j] += std::pow(largest_part(echoes.view(i, j)), 2);
    }
    std::ranges::sort(columns, std::greater(), [&](Index j) { return sizes[j]; });
    columns.resize(std::min(cols, 2 * probes));
    return columns;
  }

  [[nodiscard]] double one_norm() const {
    const std::vector<Index> chosen = columns_to_sum();
    const auto unit = [&](Index i, Index j) { return convert<W>(chosen[i] == j ? 1.0 : 0.0); };
    const Dense<W> columns = times({std::ssize(chosen), cols, unit}, false);
    double norm = 0;
    for (Index i = 0; i < columns.view.rows; ++i) {
      double sum = 0;
      for (Index j = 0; j < rows; ++j) sum += modulus(columns.view(i, j));
      norm = larger(norm, sum);
    }
    return norm;
  }
};

/// What is left of an error without a part that nobody can avoid. NaN stays.
double beyond(double error, double unavoidable) { return error <= unavoidable ? 0 : error - unavoidable; }

double ratio(double error, double scale) { return error == 0 ? 0 : error / scale; }

template <class W>
Defect unitary_defect(const Dense<W>& q, bool by_rows, double u) {
  const auto [n, length] =
      by_rows ? std::pair(q.view.rows, q.view.cols) : std::pair(q.view.cols, q.view.rows);
  const Operator<W> defect{n, n, [&](const Dense<W>& x, bool /*adjoint*/) {
                             return q.times(q.times(x, by_rows), !by_rows).minus(x);
                           }};
  return {defect.one_norm() / (static_cast<double>(length) * u), defect.two_norm() / u};
}

/// `grain` is the type's smallest number, to a multiple of which a subnormal s must be rounded.
template <class W>
Defects defects(const Dense<W>& a, const std::vector<double>& s, const Dense<W>& left, const Dense<W>& right,
                double u, double grain) {
  const Index m = a.view.rows;
  const Index n = a.view.cols;
  const Operator<W> input{m, n, [&](const Dense<W>& x, bool adjoint) { return a.times(x, adjoint); }};
  const Operator<W> residual{
      m, n, [&](const Dense<W>& x, bool adjoint) {
        const Dense<W> inner = (adjoint ? left : right).times(x, adjoint);
        const Dense<W> stretched(
            x.view.rows, adjoint ? right.view.rows : left.view.cols,
            [&](Index i, Index j) { return j < std::ssize(s) ? scaled(inner.view(i, j), s[j]) : W{}; });
        return a.times(x, adjoint).minus((adjoint ? right : left).times(stretched, adjoint));
      }};
  // If s[0] is not the norm of A, that shows in the residual.
  return {Defect{ratio(beyond(residual.one_norm(), std::sqrt(static_cast<double>(m)) * grain),
                       input.one_norm() * static_cast<double>(std::max(m, n)) * u),
                 ratio(beyond(residual.two_norm(), grain), s[0] * u)},
          unitary_defect(left, false, u), unitary_defect(right, true, u)};
}

}  // namespace

template <class T>
Defects measure_defects(MatrixView<const T> a, const Svd<T>& answer) {
  // A and s are scaled alike, so that no square overflows or underflows.
  const int exponent = answer.s[0] > 0 ? -std::ilogb(answer.s[0]) : 1000;
  const auto widen = [](MatrixView<const T> x, int shift) {
    const double half = std::ldexp(1.0, shift / 2);
    const double rest = std::ldexp(1.0, shift - shift / 2);
    return Dense<Wide<T>>(x.rows, x.cols, [&](Index i, Index j) {
      return scaled(scaled(convert<Wide<T>>(x(i, j)), half), rest);
    });
  };
  std::vector<double> s(answer.s, answer.s + answer.shorter());
  for (double& value : s) value = shifted(value, exponent);
  return defects(widen(a, exponent), s, widen(answer.u, 0), widen(answer.vh, 0), unit_roundoff<T>,
                 shifted<double>(std::numeric_limits<Real<T>>::denorm_min(), exponent));
}

#define PODIUM_INSTANTIATE(T) template Defects measure_defects(MatrixView<const T>, const Svd<T>&);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
