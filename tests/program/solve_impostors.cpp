// Solvers that are wrong in one way each, and one that is odd but honest.
#include <algorithm>
#include <limits>

#include "reference/solve/arguments.hpp"
#include "tests/program/impostor.hpp"

namespace podium::impostor {
namespace {

using System = Solve<double>;

struct Method {
  /// Whether a later candidate for the pivot, of the first size, displaces one of the second.
  bool (*displaces)(double, double) = [](double later, double best) { return later > best; };
  double (*store)(double) = [](double x) { return x; };
};

std::int32_t eliminate(const System& system, const Method& method) {
  const auto [a, b, info] = system;
  for (Index k = 0; k < a.rows; ++k) {
    Index pivot = k;
    for (Index i = k + 1; i < a.rows; ++i) {
      if (method.displaces(std::fabs(a(i, k)), std::fabs(a(pivot, k)))) pivot = i;
    }
    if (a(pivot, k) == 0) return static_cast<std::int32_t>(k + 1);
    for (const MatrixView<double>& matrix : {a, b}) {
      for (Index j = 0; j < matrix.cols; ++j) std::swap(matrix(k, j), matrix(pivot, j));
    }
    const double reciprocal = 1 / a(k, k);
    for (Index i = k + 1; i < a.rows; ++i) {
      const double factor = method.store(a(i, k) * reciprocal);
      for (Index j = k + 1; j < a.cols; ++j) a(i, j) -= factor * a(k, j);
      for (Index j = 0; j < b.cols; ++j) b(i, j) -= factor * b(k, j);
    }
  }
  for (Index j = 0; j < b.cols; ++j) {
    for (Index k = a.rows - 1; k >= 0; --k) {
      b(k, j) /= a(k, k);
      for (Index i = 0; i < k; ++i) b(i, j) -= a(i, k) * b(k, j);
    }
  }
  return 0;
}

void add_solver(const char* name, const std::function<void(const System&)>& kernel) {
  const Planner planner = [kernel](const Call& call) -> Plan {
    return {.run = [kernel, system = solve_of<double>(call.operands)](Workspace, StreamHandle) {
      kernel(system);
    }};
  };
  add("solve", name, {{DType::f64, planner}});
}

void add_method(const char* name, const Method& method) {
  add_solver(name, [method](const System& system) { *system.info = eliminate(system, method); });
}

/// An honest solution, and then one misdeed.
void add_spoiled(const char* name, void (*spoil)(const System&)) {
  add_solver(name, [spoil](const System& system) {
    *system.info = eliminate(system, {});
    spoil(system);
  });
}

[[maybe_unused]] const bool registered_all = [] {
  add_method("last_of_ties", {.displaces = [](double later, double best) { return later >= best; }});

  add_method("no_pivoting", {.displaces = [](double /*later*/, double /*best*/) { return false; }});
  add_method("first_nonzero", {.displaces = [](double /*later*/, double best) { return best == 0; }});
  add_method("f32_as_f64", {.store = [](double x) -> double { return static_cast<float>(x); }});

  add_solver("empty", [](const System& system) { *system.info = 0; });
  add_solver("no_status", [](const System& system) { eliminate(system, {}); });
  add_spoiled("one_nan", [](const System& s) { s.b(0, 0) = std::numeric_limits<double>::quiet_NaN(); });
  add_spoiled("one_wrong", [](const System& s) { s.b(s.n() - 1, s.b.cols - 1) += 1e-7; });
  add_spoiled("writes_after", [](const System& s) { s.a(s.n(), 0) = 0; });
  add_spoiled("writes_padding", [](const System& s) {
    if (s.n() > 1 && s.a.ld > s.n()) s.a(0, s.n()) = 0;
  });
  add_spoiled("false_alarm", [](const System& s) { *s.info = 3; });
  add_spoiled("misses_zero_pivot", [](const System& s) { *s.info = 0; });
  add_spoiled("wrong_zero_pivot", [](const System& s) { *s.info += *s.info > 0 ? 1 : 0; });
  add_spoiled("hides_nan", [](const System& s) {
    for (Index i = 0; i < s.n(); ++i) s.b(i, 0) = std::isfinite(s.b(i, 0)) ? s.b(i, 0) : 0;
  });
  return true;
}();

}  // namespace
}  // namespace podium::impostor
