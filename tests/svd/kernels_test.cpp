// What Podium's SVD kernels promise beyond the gates of `podium check`.
#include <gmock/gmock.h>

#include "kernels/svd/svd.hpp"
#include "reference/svd/arithmetic.hpp"
#include "reference/svd/errors.hpp"
#include "tests/cuda/on_card.hpp"
#include "tests/svd/svd_task.hpp"

namespace podium {
namespace {

using testing::StartsWith;
using enum DType;

class SvdKernels : public OnCard {
 protected:
  /// The largest defect of the last run, in units of u.
  template <class T>
  double largest_defect() {
    const Svd<T> answer = svd_of<T>(results);
    EXPECT_EQ(*answer.info, 0);
    double largest = 0;
    for (const Defect& defect : measure_defects(inputs.view<const T>(0), answer)) {
      EXPECT_FALSE(std::isnan(defect.norm));
      largest = std::max(largest, defect.norm);
    }
    return largest;
  }

  void expect_refusal(const char* variant) {
    run(plan_of(variant));
    const Svd<float> answer = svd_of<float>(results);
    EXPECT_EQ(*answer.info, info_not_finite) << variant;
    Index numbers = 0;
    for (const std::size_t operand : {1, 2, 3}) {
      const MatrixView<float> x = results.view<float>(operand);
      for (Index i = 0; i < x.rows * x.cols; ++i) numbers += std::isnan(x.data[i]) ? 0 : 1;
    }
    EXPECT_EQ(numbers, 0) << variant;
  }
};

TEST_F(SvdKernels, LeaveAUnchangedAndRepeatTheirBits) {
  load(svd_task(cf32, 300, 330));
  for (const char* variant : {"jacobi", "bidiagonal", "best"}) {
    EXPECT_EQ(runs_that_differ(plan_of(variant), 5), 0) << variant;
    EXPECT_TRUE(std::equal(inputs.image(0), inputs.image(0) + inputs[0].image_bytes, results.image(0)))
        << variant;
  }
}

// The fallback would hide any mistake of the bidiagonal route from `podium check`.
TEST_F(SvdKernels, TheBidiagonalRouteNeedsNoFallbackForDistinctOrNegligibleValues) {
  for (const DType dtype : find_problem("svd").info.types) {
    for (const char* pattern : {"uniform", "geometric", "rank_deficient", "zero_lines", "graded_rows"}) {
      load(svd_task(dtype, 280, 270, pattern));
      EXPECT_EQ(run(plan_of("bidiagonal")).name, "bidiagonal") << name_of(dtype) << " " << pattern;
    }
  }
}

TEST_F(SvdKernels, EqualValuesGoToJacobiAndTheSamePlanThenRecovers) {
  load(svd_task(f64, 200, 200, "repeated"));
  const Plan plan = plan_of("best");
  EXPECT_THAT(run(plan).name, StartsWith("jacobi"));
  EXPECT_LT(largest_defect<double>(), 200);
  fill_uniform(inputs, 2);
  EXPECT_EQ(run(plan).name, "bidiagonal");
  EXPECT_LT(largest_defect<double>(), 200);
}

TEST_F(SvdKernels, ReduceAMatrixBeyondSharedMemoryWithoutEmulationIfToldSo) {
  load(svd_task(cf32, 2300, 2200));
  const Route route = run(plan_best_svd(svd_of<Complex32>(device), {.allow_emulation = false}));
  EXPECT_EQ(route.name, "bidiagonal");
  EXPECT_EQ(route.products, 1);
  EXPECT_LT(largest_defect<Complex32>(), 500);
}

TEST_F(SvdKernels, ThinFactorsOfALongMatrixTakeTheGramRouteUnlessItIsIllConditioned) {
  for (const auto& [pattern, route] :
       {std::pair("uniform", "Gram matrix in 64 bits"), {"rank_deficient", "bidiagonal"}}) {
    for (Task task : {svd_task(f32, 30000, 70, pattern), svd_task(cf32, 40, 9000, pattern)}) {
      task.vectors = Vectors::thin;
      load(task);
      const Plan plan = plan_of("best");
      EXPECT_EQ(run(plan).name, route);
      EXPECT_EQ(judge().reason, "") << pattern;
      EXPECT_LT(plan.workspace_bytes, 12 * inputs[0].data_bytes);
    }
  }
}

TEST_F(SvdKernels, LeaveNoNumberForNanOrANormThatOverflows) {
  for (const char* variant : {"jacobi", "gram", "bidiagonal", "best"}) {
    load(svd_task(f32, 70, 50, "nan_entry"));
    expect_refusal(variant);
    load(svd_task(f32, 70, 50));
    const MatrixView<float> a = inputs.view<float>(0);
    for (Index i = 0; i < a.rows * a.cols; ++i) a.data[i] *= 3e38F;
    expect_refusal(variant);
  }
}

TEST_F(SvdKernels, TakeSubnormalEntries) {
  load(svd_task(f64, 40, 40, "zero"));
  for (Index i = 0; i < 40; ++i)
    inputs.view<double>(0)(i, 39 - i) = shifted(static_cast<double>(i + 1), -1070);
  for (const char* variant : {"jacobi", "bidiagonal"}) {
    run(plan_of(variant));
    for (Index i = 0; i < 40; ++i) EXPECT_EQ(shifted(svd_of<double>(results).s[i], 1070), 40 - i) << variant;
  }
}

}  // namespace
}  // namespace podium
