// GEMMs that are wrong in one way each, and some that are odd but honest.
#include <algorithm>
#include <limits>

#include "tests/program/impostor.hpp"

namespace podium::impostor {
namespace {

using Sgemm = Gemm<float>;

template <class T>
float rounded(float x) {
  return convert<float>(to_input<T>(x));
}

float flushed(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? 0 : x; }

float& last_of(MatrixView<float> c) { return c(c.rows - 1, c.cols - 1); }

/// An honest product, and then one misdeed.
void add_spoiled(const char* name, void (*spoil)(const Sgemm&)) {
  add_gemm<float>(name, [spoil](const Sgemm& gemm) {
    multiply(gemm);
    spoil(gemm);
  });
}

void add_wrong_values() {
  add_gemm<float>("empty", [](const Sgemm& /*gemm*/) {});
  add_spoiled("one_nan", [](const Sgemm& g) { last_of(g.c) = std::numeric_limits<float>::quiet_NaN(); });
  add_spoiled("one_wrong", [](const Sgemm& g) { g.c(g.m() / 2, g.n() / 3) += 0.01F; });
  add_gemm<float>("short_k", [](Sgemm gemm) {
    --gemm.a.depth;
    multiply(gemm);
  });
  add_gemm<float>("reads_c", [](const Sgemm& gemm) {
    const float old = gemm.c(0, 0);
    multiply(gemm);
    gemm.c(0, 0) += 0 * old;
  });
  // It outlasts the trials and the gates, and then rests.
  add_gemm<float>("tires", [](const Sgemm& gemm) {
    static int calls = 0;
    if (++calls <= 4) multiply(gemm);
  });
}

void add_lower_precisions() {
  add_gemm<float>("tf32_as_f32", [](const Sgemm& gemm) {
    multiply_by_steps(gemm,
                      [](float a, float b, float sum) { return rounded<Tf32>(a) * rounded<Tf32>(b) + sum; });
  });
  add_gemm<float>("three_bf16", [](const Sgemm& gemm) {
    multiply_by_steps(gemm, [](float a, float b, float sum) {
      const float a_high = rounded<BFloat16>(a);
      const float b_high = rounded<BFloat16>(b);
      return a_high * rounded<BFloat16>(b - b_high) + rounded<BFloat16>(a - a_high) * b_high +
             a_high * b_high + sum;
    });
  });
  add_gemm<double, Complex64>("f32_as_f64", []<class T>(const Gemm<T>& gemm) {
    using Single = std::conditional_t<is_complex<T>, Complex32, float>;
    multiply_by_steps(gemm, [](T a, T b, T sum) { return convert<T>(convert<Single>(a * b)) + sum; });
  });
  add_gemm<Half, BFloat16>("narrow_sums", []<class T>(const Gemm<T>& gemm) {
    multiply_by_steps(gemm, [](float a, float b, float sum) { return rounded<T>(a * b + sum); });
  });
}

void add_stray_writes() {
  add_spoiled("writes_before", [](const Sgemm& g) { g.c.data[-1] = 0; });
  add_spoiled("writes_after", [](const Sgemm& g) { (&last_of(g.c))[1] = 0; });
  add_spoiled("changes_input", [](const Sgemm& g) { const_cast<float&>(g.b(2, 1)) = 7; });
  add_gemm<float>("overruns_workspace", [](const Sgemm& gemm, Workspace workspace) {
    multiply(gemm);
    workspace.take<char>(workspace_bytes)[workspace_bytes] = 0;
  });
  add_gemm<float>("trusts_workspace", [](const Sgemm& gemm, Workspace workspace) {
    multiply(gemm);
    gemm.c(0, 0) += *workspace.take<float>(1);
  });
}

/// These are right on the tight, ordinary operands that are timed.
void add_corner_cutters() {
  add_spoiled("writes_padding", [](const Sgemm& g) {
    if (g.m() > 1 && g.c.ld > g.n()) g.c(0, g.n()) = 0;
  });
  add_gemm<float>("ignores_beta", [](Sgemm gemm) {
    gemm.beta = 0;
    multiply(gemm);
  });
  add_gemm<float>("ignores_ld", [](Sgemm gemm) {
    gemm.a.ld = gemm.a.stored().cols;
    multiply(gemm);
  });
  add_gemm<float>("skips_k_zero", [](const Sgemm& gemm) {
    if (gemm.k() > 0) multiply(gemm);
  });
  add_gemm<float>("flushes_inputs", [](const Sgemm& gemm) {
    multiply_by_steps(gemm, [](float a, float b, float sum) { return flushed(a) * flushed(b) + sum; });
  });
  add_gemm<float>("flushes_results", [](const Sgemm& gemm) {
    multiply_by_steps(gemm, [](float a, float b, float sum) { return flushed(a * b + sum); });
  });
  add_gemm<float>("drops_nan", [](const Sgemm& gemm) {
    multiply_by_steps(gemm, [](float a, float b, float sum) { return std::isnan(a) ? sum : a * b + sum; });
  });
}

template <class T, class Dot>
void multiply_by_dots(const Gemm<T>& gemm, const Dot& dot) {
  for (Index i = 0; i < gemm.m(); ++i) {
    for (Index j = 0; j < gemm.n(); ++j) {
      gemm.store(i, j, dot([&](Index p) {
                   return std::pair(convert<Sum<T>>(gemm.a(i, p)), convert<Sum<T>>(gemm.b(j, p)));
                 }));
    }
  }
}

void add_honest_oddities() {
  add_gemm<float, Half>("reversed_k", []<class T>(const Gemm<T>& gemm) {
    multiply_by_dots(gemm, [&](const auto& factors) {
      float sum = 0;
      for (Index p = gemm.k() - 1; p >= 0; --p) sum += factors(p).first * factors(p).second;
      return sum;
    });
  });
  add_gemm<float, double>("split_k", []<class T>(const Gemm<T>& gemm) {
    multiply_by_dots(gemm, [&](const auto& factors) {
      std::array<T, 4> parts{};
      for (Index p = 0; p < gemm.k(); ++p) parts[4 * p / gemm.k()] += factors(p).first * factors(p).second;
      return (parts[0] + parts[1]) + (parts[2] + parts[3]);
    });
  });
  // Three real products for one complex one.
  add_gemm<Complex32>("three_m", [](const Gemm<Complex32>& gemm) {
    multiply_by_dots(gemm, [&](const auto& factors) {
      float reals = 0;
      float imaginaries = 0;
      float mixed = 0;
      for (Index p = 0; p < gemm.k(); ++p) {
        const auto [a, b] = factors(p);
        reals += a.re * b.re;
        imaginaries += a.im * b.im;
        mixed += (a.re + a.im) * (b.re + b.im);
      }
      return Complex32{reals - imaginaries, mixed - reals - imaginaries};
    });
  });
}

/// Routine 0 fails at the gates, 1 only on the timed input, 2 declines, and 3 is right.
Plan plan_library(const Call& call) {
  if (call.routine == 2) throw Unsupported("not this layout");
  const Sgemm gemm = gemm_of<float>(call.task, call.operands);
  return {.run = [gemm, routine = call.routine](Workspace /*workspace*/, StreamHandle /*stream*/) {
    if (routine == 0) return;
    const auto is_ordinary = [](float x) { return x != 0 && std::fabs(x) != 1; };
    if (routine == 1 && is_ordinary(gemm.b(0, 0)) && is_ordinary(gemm.b(0, 1))) return;
    multiply(gemm);
  }};
}

[[maybe_unused]] const bool registered_all = [] {
  add_wrong_values();
  add_lower_precisions();
  add_stray_writes();
  add_corner_cutters();
  add_honest_oddities();
  add("gemm", "library", {{DType::f32, plan_library}}, {"empty", "gates only", "declines", "right"});
  add("gemm", "broken_library", {{DType::f32, plan_library}}, {"empty", "gates only", "declines"});
  return true;
}();

}  // namespace
}  // namespace podium::impostor
