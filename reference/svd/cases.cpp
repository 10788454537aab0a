#include "reference/svd/cases.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "harness/core/random.hpp"
#include "reference/svd/arithmetic.hpp"

namespace podium {
namespace {

struct Site {
  Index i;
  Index j;
  Index m;
  Index n;
  double u;
  double tiny;  ///< As small as a matrix can be scaled before its rounding errors underflow.

  [[nodiscard]] bool in_middle() const { return i == m / 2 && j == n / 2; }
};

Complex64 real(double x) { return {x, 0}; }
double fraction(Index i, Index count) { return static_cast<double>(i) / static_cast<double>(count); }

/// Each gives an entry from its place and its uniform value.
const std::map<std::string, Complex64 (*)(const Site&, Complex64), std::less<>>& elementwise_patterns() {
  using S = const Site&;
  static const std::map<std::string, Complex64 (*)(S, Complex64), std::less<>> patterns = {
      {"zero", [](S, Complex64) { return real(0); }},
      {"identity", [](S s, Complex64) { return real(s.i == s.j ? 1 : 0); }},
      {"signs", [](S s, Complex64) { return real(s.i == s.j ? 1 - 2 * static_cast<double>(s.i % 2) : 0); }},
      {"diagonal", [](S s, Complex64 x) { return s.i == s.j ? x : real(0); }},
      {"shift", [](S s, Complex64) { return real(s.i + 1 == s.j ? 1 : 0); }},
      {"ones", [](S, Complex64) { return real(1); }},
      {"zero_lines", [](S s, Complex64 x) { return s.i % 3 == 0 || s.j % 4 == 1 ? real(0) : x; }},
      {"upper", [](S s, Complex64 x) { return s.j >= s.i ? x : real(0); }},
      {"graded_rows", [](S s, Complex64 x) { return scaled(x, std::pow(s.u, 2 - 2 * fraction(s.i, s.m))); }},
      {"graded_columns", [](S s, Complex64 x) { return scaled(x, std::pow(s.u, 2 * fraction(s.j, s.n))); }},
      {"near_underflow", [](S s, Complex64 x) { return scaled(x, s.tiny); }},
      {"near_overflow", [](S s, Complex64 x) { return scaled(x, 1 / s.tiny); }},
      {"nan_entry", [](S s, Complex64 x) { return s.in_middle() ? real(NAN) : x; }},
      {"inf_entry", [](S s, Complex64 x) { return s.in_middle() ? real(INFINITY) : x; }},
  };
  return patterns;
}

/// Each gives a singular value from its place in [0, 1) and the unit roundoff.
const std::map<std::string, double (*)(double, double), std::less<>>& spectra() {
  static const std::map<std::string, double (*)(double, double), std::less<>> all = {
      {"repeated", [](double place, double) { return std::ceil(3 - 3 * place); }},
      {"clustered", [](double place, double u) { return 1 + 1000 * u * place; }},
      {"geometric", [](double place, double u) { return std::pow(u, place); }},
      {"rank_deficient", [](double place, double) { return std::max(0.0, 1 - 2 * place); }},
  };
  return all;
}

/// Replaces a matrix by its transpose times a random reflection.
template <class W>
void reflect_and_transpose(std::vector<W>& values, Index rows, Index cols, const RandomStream& random) {
  std::vector<W> normal(rows);
  double squares = 0;
  for (Index i = 0; i < rows; ++i) squares += squared(normal[i] = random.uniform<W>(i));
  std::vector<W> result(values.size());
  for (Index j = 0; j < cols; ++j) {
    W along{};
    for (Index i = 0; i < rows; ++i) along = along + conjugate(normal[i]) * values[i * cols + j];
    along = scaled(along, 2 / squares);
    for (Index i = 0; i < rows; ++i) result[j * rows + i] = values[i * cols + j] - along * normal[i];
  }
  values = std::move(result);
}

/// The spectrum between random reflections, several on each side.
template <class T>
void plant_spectrum(MatrixView<T> a, double (*value)(double, double), std::uint64_t seed) {
  constexpr int reflections = 8;
  const Index count = std::min(a.rows, a.cols);
  std::vector<Wide<T>> values(a.rows * a.cols);
  for (Index i = 0; i < count; ++i)
    values[(a.rows - 1 - i) * a.cols + i] = convert<Wide<T>>(value(fraction(i, count), unit_roundoff<T>));
  for (int i = 0; i < reflections; ++i) {
    reflect_and_transpose(values, a.rows, a.cols, RandomStream(seed, 2 * i + 1));
    reflect_and_transpose(values, a.cols, a.rows, RandomStream(seed, 2 * i + 2));
  }
  for (Index i = 0; i < a.rows; ++i) {
    for (Index j = 0; j < a.cols; ++j) a(i, j) = convert<T>(values[i * a.cols + j]);
  }
}

}  // namespace

void shape_svd_input(const Task& task, std::uint64_t seed, const Operands& inputs) {
  with_type(BlasTypes{}, task.dtype, [&]<class T>() {
    const MatrixView<T> a = inputs.view<T>(0);
    if (const auto spectrum = spectra().find(task.pattern); spectrum != spectra().end()) {
      plant_spectrum(a, spectrum->second, seed);
      return;
    }
    const auto entry = elementwise_patterns().at(task.pattern);
    const double tiny = 4 * std::numeric_limits<Real<T>>::min() / unit_roundoff<T>;
    for (Index i = 0; i < a.rows; ++i) {
      for (Index j = 0; j < a.cols; ++j)
        a(i, j) =
            convert<T>(entry({i, j, a.rows, a.cols, unit_roundoff<T>, tiny}, convert<Complex64>(a(i, j))));
    }
  });
}

std::vector<Task> svd_cases(DType dtype) {
  std::vector<Task> cases;
  const auto add = [&](Index m, Index n) -> Task& {
    return cases.emplace_back(Task{.problem = "svd", .dtype = dtype, .shape = {m, n}});
  };

  // Orders round the widths of warps and blocks, then oblong shapes both ways in odd layouts.
  for (const Index n : {1, 2, 3, 16, 31, 32, 33, 64, 65, 100, 128, 129, 256}) add(n, n);
  std::size_t turn = 0;
  for (const auto& [m, n] : {std::pair{1, 7}, {3, 4}, {4, 16}, {33, 70}, {2, 300}, {130, 131}, {40, 260}}) {
    for (const bool tall : {false, true}) {
      Task& varied = tall ? add(n, m) : add(m, n);
      varied.padding = std::array{3, 8, 0}.at(turn++ % 3);
      varied.misalignment = varied.padding == 0 ? 1 : 0;
    }
  }
  add(3, 4);
  add(1, 1).pattern = "zero";
  add(16, 4).pattern = "zero";
  add(2, 2).pattern = "signs";

  std::vector<std::string> patterns;
  for (const auto& [name, entry] : elementwise_patterns()) patterns.push_back(name);
  for (const auto& [name, value] : spectra()) patterns.push_back(name);
  for (const std::string& pattern : patterns) {
    for (const auto& [m, n] : {std::pair{5, 5}, {24, 40}, {150, 140}}) add(m, n).pattern = pattern;
  }
  add(300, 300).pattern = "geometric";
  add(300, 300).pattern = "repeated";

  add(700, 530).padding = 1;
  add(1100, 1100);
  return cases;
}

}  // namespace podium
