// Where the gates of solve stand, and what happens when OpenBLAS itself has no good answer.
#include <gmock/gmock.h>

#include <limits>

#include "harness/base/error.hpp"
#include "reference/solve/arguments.hpp"
#include "tests/reference/spoiled_openblas.hpp"
#include "tests/reference/staged_task.hpp"

namespace podium {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using enum DType;
using enum Verdict;

Task solve_task(DType dtype, Index n, const char* pattern = "uniform") {
  return {.problem = "solve", .dtype = dtype, .shape = {n, 1}, .pattern = pattern};
}

/// Solves the identity for a column of ones, and adds `error` times u to the first `count` elements of x.
Finding judge_identity(Index n, Index count, double error) {
  std::vector<FileMatrix> files = {{"A", n, n, false, std::vector<double>(n * n)},
                                   {"b", n, 1, false, std::vector<double>(n, 1)}};
  for (Index i = 0; i < n; ++i) files[0].values[i * n + i] = 1;
  StagedTask staged(solve_task(f64, n, "files"), files);
  const Solve<double> answer = solve_of<double>(staged.results());
  *answer.info = 0;
  for (Index i = 0; i < count; ++i) answer.b(i, 0) += error * 0x1p-53;
  return staged.judge();
}

TEST(SolveGates, TheBackwardErrorMayBeSixteenTimesFourUnitsWhereOpenblasIsExact) {
  EXPECT_NEAR(*judge_identity(100, 1, 126).error, 63, 1e-6);
  EXPECT_EQ(judge_identity(100, 1, 126).verdict, passed);
  EXPECT_EQ(judge_identity(100, 1, 130).reason, "the backward error is 65 u, and the bound 64 u");
}

TEST(SolveGates, HplsBoundHoldsWhereItIsTighter) { EXPECT_EQ(*judge_identity(2, 0, 0).bound, 32); }

TEST(SolveGates, LapacksRatioRejectsASmallErrorInEveryElement) {
  EXPECT_EQ(judge_identity(100, 100, 28).verdict, passed);
  EXPECT_THAT(judge_identity(100, 100, 32).reason, HasSubstr("LAPACK's residual ratio is 32"));
}

TEST(SolveGates, RejectNanInfAndOneWrongElementInEveryType) {
  using Limits = std::numeric_limits<double>;
  for (const DType dtype : find_problem("solve").info.types) {
    StagedTask staged(solve_task(dtype, 30));
    staged.run("sequential");
    EXPECT_EQ(staged.judge().verdict, passed);
    with_type(BlasTypes{}, dtype, [&]<class T>() {
      T& element = staged.results().view<T>(1)(29, 0);
      const auto right = convert<Complex64>(element);
      for (const double change : {Limits::quiet_NaN(), Limits::infinity(), 1e5 * unit_roundoff<T>}) {
        element = convert<T>(right + Complex64{change, 0});
        EXPECT_EQ(staged.judge().verdict, wrong_answer) << name_of(dtype) << " " << change;
      }
    });
  }
}

TEST(SolveGates, AMatrixThatIsNotFiniteMustShowInTheStatusOrInX) {
  for (const char* pattern : {"nan_entry", "inf_entry"}) {
    StagedTask staged(solve_task(f32, 10, pattern));
    const Solve<float> answer = solve_of<float>(staged.results());
    EXPECT_EQ(staged.judge().reason, "it did not set its status");
    for (const std::int32_t status : {info_not_finite, 6, 0}) {
      *answer.info = status;
      EXPECT_EQ(staged.judge().verdict, status == 0 ? wrong_answer : passed);
    }
    answer.b(9, 0) = std::numeric_limits<float>::infinity();
    EXPECT_EQ(staged.judge().verdict, passed);
  }
}

TEST(SolveGates, ALargeSystemGetsACalibratedBoundFarBelowHpls) {
  pose_as_slow_host();
  constexpr Index n = 2100;
  StagedTask staged(solve_task(f64, n));
  const auto verifier = staged.verifier();
  EXPECT_THAT(verifier->method(), HasSubstr("scaled by n"));
  staged.run("openblas");
  const Finding honest = verifier->check(staged.results());
  EXPECT_EQ(honest.verdict, passed);
  EXPECT_LT(*honest.bound, n);
  staged.results().view<double>(1)(0, 0) += 1e-6;
  EXPECT_EQ(verifier->check(staged.results()).verdict, wrong_answer);
}

TEST(SolveReference, ThatIsWrongBlamesTheMachine) {
  StagedTask staged(solve_task(f64, 10));
  const SpoiledOpenblas spoiled;
  EXPECT_THAT([&] { staged.verifier(); },
              ThrowsMessage<MachineError>(HasSubstr("OpenBLAS's own solution is wrong")));
}

TEST(SolveReference, BlamesNoVariantForWilkinsonsGrowth) {
  constexpr Index n = 60;
  std::vector<FileMatrix> files = {{"A", n, n}};
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) files[0].values.push_back(i == j || j == n - 1 ? 1 : (j < i ? -1 : 0));
  }
  StagedTask staged(solve_task(f64, n, "files"), files);
  EXPECT_THAT([&] { staged.verifier(); }, ThrowsMessage<NoAnswer>(HasSubstr("elimination cannot solve")));
}

}  // namespace
}  // namespace podium
