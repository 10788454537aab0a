#include "reference/solve/cases.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "harness/base/parallel.hpp"
#include "harness/core/random.hpp"

namespace podium {
namespace {

/// A(i, j) becomes scale·A(i, j) + shift.
struct Change {
  double scale = 1;
  double shift = 0;
};

struct Site {
  Index i;
  Index j;
  Index n;
  double u;
  double tiny;  ///< As small as a matrix can be scaled before its rounding errors underflow.
};

/// Small entries beside a strong diagonal: a random triangle would be hopelessly ill-conditioned.
Change triangle(const Site& s, bool inside) {
  if (s.i == s.j) return {.shift = 2};
  return {.scale = inside ? 1 / static_cast<double>(s.n) : 0};
}

const std::map<std::string, Change (*)(const Site&), std::less<>>& elementwise_patterns() {
  static const std::map<std::string, Change (*)(const Site&), std::less<>> patterns = {
      {"zero_diagonal", [](const Site& s) { return Change{.scale = s.i == s.j ? 0.0 : 1.0}; }},
      {"tiny_pivot", [](const Site& s) { return Change{.scale = s.i + s.j == 0 ? s.u / 16 : 1.0}; }},
      {"upper", [](const Site& s) { return triangle(s, s.j > s.i); }},
      {"lower", [](const Site& s) { return triangle(s, s.j < s.i); }},
      {"reversed",
       [](const Site& s) { return Change{.scale = 0, .shift = s.i + s.j == s.n - 1 ? 1.0 : 0.0}; }},
      // Every pivot search in it ends in a tie.
      {"ties", [](const Site& s) { return Change{.scale = 0, .shift = s.j <= s.i ? 1.0 : 0.0}; }},
      // Only pivots that truly are the largest keep the small rows from spoiling the large ones.
      {"growing_rows",
       [](const Site& s) {
         return Change{.scale =
                           std::pow(s.u, 0.5 - 0.5 * static_cast<double>(s.i) / static_cast<double>(s.n))};
       }},
      {"near_underflow", [](const Site& s) { return Change{.scale = s.tiny}; }},
      {"near_overflow", [](const Site& s) { return Change{.scale = 1 / s.tiny}; }},
  };
  return patterns;
}

/// Two reflections of a diagonal that falls geometrically from 1 to 10u.
template <class T>
void make_ill_conditioned(MatrixView<T> a, const RandomStream& random) {
  const Index n = a.rows;
  std::vector<double> values(n);
  std::array<std::vector<double>, 2> normals;
  for (Index side = 0; side < 2; ++side) {
    std::vector<double>& normal = normals.at(side);
    double squares = 0;
    for (Index i = 0; i < n; ++i)
      squares += std::pow(normal.emplace_back(random.uniform<double>(2 * i + side)), 2);
    for (double& x : normal) x *= std::sqrt(2 / squares);
  }
  const std::vector<double>& v = normals[0];
  const std::vector<double>& w = normals[1];
  double coupling = 0;
  for (Index i = 0; i < n; ++i) {
    values[i] = std::pow(10 * unit_roundoff<T>, static_cast<double>(i) / static_cast<double>(n - 1));
    coupling += v[i] * values[i] * w[i];
  }
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) {
      const double x = (i == j ? values[i] : 0) - v[i] * v[j] * values[j] - values[i] * w[i] * w[j] +
                       v[i] * coupling * w[j];
      a(n - 1 - i, j) = convert<T>(Complex64{x, x / 2});
    }
  }
}

template <class T>
void apply(MatrixView<T> matrix, Change (*change)(const Site&)) {
  const double tiny = 4 * std::numeric_limits<Real<T>>::min() / unit_roundoff<T>;
  parallel_for(matrix.rows, matrix.cols, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      for (Index j = 0; j < matrix.cols; ++j) {
        const auto [scale, shift] = change({i, j, matrix.rows, unit_roundoff<T>, tiny});
        const auto x = convert<Complex64>(matrix(i, j));
        matrix(i, j) = convert<T>(Complex64{scale * x.re + shift, scale * x.im});
      }
    }
  });
}

/// The entry goes into the first pivot's row, from where it spreads to every other. Elsewhere a lone Inf can
/// become a pivot, and then even LAPACK returns a finite x.
template <class T>
void plant_in_first_pivot_row(MatrixView<T> a, double entry) {
  a(0, 0) = convert<T>(4.0);
  a(0, a.cols / 2) = convert<T>(entry);
}

}  // namespace

bool has_non_finite_entry(const Task& task) {
  return task.pattern == "nan_entry" || task.pattern == "inf_entry";
}

std::int32_t planted_zero_column(const Task& task) {
  const auto n = static_cast<std::int32_t>(task.shape.at(0));
  if (task.pattern == "zero_first_column") return 1;
  if (task.pattern == "zero_last_column") return n;
  return task.pattern == "zero_right_half" ? n / 2 + 1 : 0;
}

void shape_solve_inputs(const Task& task, std::uint64_t seed, const Operands& inputs) {
  with_type(BlasTypes{}, task.dtype, [&]<class T>() {
    const MatrixView<T> a = inputs.view<T>(0);
    if (const Index column = planted_zero_column(task); column > 0) {
      const Index width = task.pattern == "zero_right_half" ? a.cols - column + 1 : 1;
      for (Index i = 0; i < a.rows; ++i) std::fill_n(&a(i, column - 1), width, T{});
    } else if (has_non_finite_entry(task)) {
      using Limits = std::numeric_limits<double>;
      plant_in_first_pivot_row(a, task.pattern == "nan_entry" ? Limits::quiet_NaN() : Limits::infinity());
    } else if (task.pattern == "ill_conditioned") {
      make_ill_conditioned(a, RandomStream(seed, inputs.size()));
    } else {
      apply(a, elementwise_patterns().at(task.pattern));
      if (task.pattern.starts_with("near_"))
        apply(inputs.view<T>(1), elementwise_patterns().at(task.pattern));
    }
  });
}

std::vector<Task> solve_cases(DType dtype) {
  std::vector<Task> cases;
  const auto add = [&](Index n, Index right_sides = 1) -> Task& {
    return cases.emplace_back(Task{.problem = "solve", .dtype = dtype, .shape = {n, right_sides}});
  };

  // Orders round the widths of warps, panels and blocks; tight, then with more right-hand sides and an odd
  // layout.
  std::size_t turn = 0;
  for (const Index n : {1, 2, 3, 15, 31, 32, 33, 64, 65, 100, 127, 128, 129, 200, 256, 257, 513}) {
    add(n);
    Task& varied = add(n, std::array{2, 3, 5, 40}.at(turn % 4));
    varied.padding = std::array{3, 8, 0}.at(turn++ % 3);
    varied.misalignment = varied.padding == 0 ? 1 : 0;
  }
  add(20, 300);

  std::vector<std::string> patterns = {"ill_conditioned", "zero_first_column", "zero_right_half",
                                       "zero_last_column"};
  for (const auto& [name, change] : elementwise_patterns()) patterns.push_back(name);
  for (const std::string& pattern : patterns) {
    for (const Index n : {5, 70, 300, 1100}) add(n).pattern = pattern;
  }
  add(1).pattern = "zero_first_column";
  add(70).pattern = "nan_entry";
  add(70).pattern = "inf_entry";

  add(1537, 7).padding = 1;
  add(2048);
  add(4200, 2);
  return cases;
}

}  // namespace podium
