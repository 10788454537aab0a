// What `podium check` does not look at in the blocked solver: the factors themselves, and large systems that
// fail.
#include "kernels/solve/lu/elimination.hpp"

#include <algorithm>
#include <limits>

#include "harness/device/resources.hpp"
#include "reference/openblas.hpp"
#include "tests/cuda/on_card.hpp"

namespace podium {
namespace {

template <class T>
double one_norm(MatrixView<T> matrix) {
  std::vector<double> sums(matrix.cols);
  for (Index i = 0; i < matrix.rows; ++i) {
    for (Index j = 0; j < matrix.cols; ++j) sums[j] += modulus(convert<Wide<T>>(matrix(i, j)));
  }
  return *std::ranges::max_element(sums);
}

/// LAPACK's ratio ‖P·A − L·U‖₁ / (n·‖A‖₁·u), which its tests hold under 30.
template <class T>
double factorisation_ratio(MatrixView<T> a, MatrixView<T> factors, const std::vector<std::int32_t>& pivots) {
  using W = Wide<T>;
  const Index n = a.rows;
  std::vector<W> memory(3 * n * n);
  const MatrixView<W> lower{memory.data(), n, n, n};
  const MatrixView<W> upper{lower.data + n * n, n, n, n};
  const MatrixView<W> rest{upper.data + n * n, n, n, n};
  for (Index i = 0; i < n; ++i) {
    lower(i, i) = convert<W>(1.0);
    for (Index j = 0; j < n; ++j) {
      (j < i ? lower : upper)(i, j) = convert<W>(factors(i, j));
      rest(i, j) = convert<W>(a(i, j));
    }
  }
  for (Index i = 0; i < n; ++i) {
    if (pivots[i] != i) std::swap_ranges(&rest(i, 0), &rest(i, n), &rest(pivots[i], 0));
  }
  blas_gemm(make_gemm<W>(lower, Op::none, upper, Op::none, rest, convert<W>(-1.0), convert<W>(1.0)));
  return one_norm(rest) / (static_cast<double>(n) * one_norm(a) * unit_roundoff<T>);
}

class EliminationOnCard : public OnCard {
 protected:
  void load_system(DType dtype, Index n, const std::string& pattern = "uniform") {
    load({.problem = "solve", .dtype = dtype, .shape = {n, 1}, .pattern = pattern});
  }

  [[nodiscard]] std::int32_t info() const { return results.view<std::int32_t>(2)(0, 0); }

  /// Factorises the loaded system, and returns the pivots.
  template <class T>
  std::vector<std::int32_t> factorise() {
    const Solve<T> system = solve_of<T>(device);
    std::vector<std::int32_t> pivots(system.n());
    const DeviceBuffer buffer(pivots.size() * sizeof(std::int32_t));
    run(plan_lu<T>({system.a, buffer.data<std::int32_t>(), system.info}, {.look_ahead = true}));
    check(cudaMemcpy(pivots.data(), buffer.data(), pivots.size() * sizeof(std::int32_t),
                     cudaMemcpyDeviceToHost));
    return pivots;
  }

  template <class T>
  void expect_sound_factors(Index n, const std::string& pattern) {
    SCOPED_TRACE(std::string(name_of(dtype_of<T>())) + " " + pattern + " " + std::to_string(n));
    load_system(dtype_of<T>(), n, pattern);
    const std::vector<std::int32_t> pivots = factorise<T>();
    const MatrixView<T> factors = results.view<T>(0);
    double largest_multiplier = 0;
    for (Index i = 0; i < n; ++i) {
      ASSERT_TRUE(pivots[i] >= i && pivots[i] < n);
      for (Index j = 0; j < i; ++j)
        largest_multiplier = std::max(largest_multiplier, modulus(convert<Wide<T>>(factors(i, j))));
    }
    EXPECT_LE(largest_multiplier, is_complex<T> ? std::sqrt(2.0) : 1.0);
    EXPECT_LT(factorisation_ratio(inputs.view<T>(0), factors, pivots), 30);
  }
};

TEST_F(EliminationOnCard, FactorsPassLapacksTestAndNoMultiplierIsTooLarge) {
  for (const DType dtype : find_problem("solve").info.types) {
    with_type(BlasTypes{}, dtype, [&]<class T>() {
      for (const Index n : {1, 33, 300, 2600}) expect_sound_factors<T>(n, "uniform");
      for (const char* pattern : {"ties", "ill_conditioned", "near_underflow", "zero_right_half"})
        expect_sound_factors<T>(500, pattern);
    });
  }
}

TEST_F(EliminationOnCard, ATieGoesToTheLowestRow) {
  load_system(DType::f64, 1000, "ties");
  const std::vector<std::int32_t> pivots = factorise<double>();
  for (std::int32_t i = 0; i < 1000; ++i) ASSERT_EQ(pivots[i], i);
}

TEST_F(EliminationOnCard, ASubnormalPivotIsDividedBy) {
  load_system(DType::f32, 2);
  const MatrixView<float> a = inputs.view<float>(0);
  a(0, 0) = 0x1p-142F;
  a(1, 0) = 0x1p-140F;
  EXPECT_EQ(factorise<float>()[0], 1);
  EXPECT_EQ(results.view<float>(0)(1, 0), 0.25F);
  EXPECT_EQ(info(), 0);
}

TEST_F(EliminationOnCard, ALargeSingularMatrixReportsItsColumn) {
  load_system(DType::f32, 5000, "zero_right_half");
  run(plan_of("best"));
  EXPECT_EQ(info(), 2501);
}

TEST_F(EliminationOnCard, NanAndInfEndInAnErrorAtAnySize) {
  for (const Index n : {50, 700, 4100}) {
    for (const float bad :
         {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()}) {
      load_system(DType::f32, n);
      inputs.view<float>(0)(n / 3, 2 * n / 3) = bad;
      run(plan_of("best"));
      EXPECT_EQ(info(), info_not_finite) << bad << " at n = " << n;
    }
  }
}

TEST_F(EliminationOnCard, LookAheadRepeatsItsResultBitForBit) {
  for (const DType dtype : {DType::f64, DType::f32}) {
    load_system(dtype, 4200);
    EXPECT_EQ(runs_that_differ(plan_of("best"), 20), 0) << name_of(dtype);
  }
}

TEST_F(EliminationOnCard, WideBlocksAndPanelsAcrossTheCardPass) {
  load_system(DType::f32, 12400);
  const Plan plan = plan_of("best");
  EXPECT_EQ(runs_that_differ(plan, 1), 0);
  EXPECT_EQ(judge().reason, "");
}

TEST_F(EliminationOnCard, RefinementFallsBackOnlyWhereItMust) {
  for (const DType dtype : {DType::f64, DType::cf64}) {
    load_system(dtype, 900);
    const Plan plan = plan_of("refined");
    EXPECT_TRUE(run(plan).name.starts_with("32-bit factors"));
    EXPECT_EQ(judge().reason, "");

    // Two rows differ by less than 32 bits can tell.
    const MatrixView<double> a{reinterpret_cast<double*>(inputs.data(0)), 900, 0,
                               dtype == DType::f64 ? 900 : 1800};
    for (Index j = 0; j < a.ld; ++j) a(1, j) = a(0, j) + 1e-11 * a(1, j);
    EXPECT_TRUE(run(plan).name.starts_with("64-bit factors"));
    EXPECT_EQ(judge().reason, "");
  }
}

TEST_F(EliminationOnCard, NeedsLessThanACopyOfA) {
  for (const DType dtype : find_problem("solve").info.types) {
    for (const Index n : {1, 100, 129, 200, 600, 3001}) {
      load_system(dtype, n);
      EXPECT_LT(plan_of("best").workspace_bytes, inputs[0].data_bytes) << name_of(dtype) << " at n = " << n;
    }
  }
}

}  // namespace
}  // namespace podium
