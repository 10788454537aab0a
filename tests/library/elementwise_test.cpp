// The element-wise problems: their CPU variants pass every case, and their verifier can fail.
#include <gmock/gmock.h>

#include <climits>

#include "reference/elementwise/arguments.hpp"
#include "tests/reference/staged_task.hpp"

namespace podium {
namespace {

TEST(Elementwise, EveryCpuVariantPassesEveryCase) {
  for (const char* problem : {"add", "sub", "mul", "div"}) {
    for (const Variant* variant : variants_of(problem)) {
      for (const auto& [dtype, planner] : variant->planners) {
        for (const Task& task : find_problem(problem).check_cases(dtype)) {
          if (task.shape[0] * task.shape[1] > 100'000 && (task.padding != 2 || dtype != DType::f32)) continue;
          StagedTask staged(task);
          staged.run(variant->name);
          EXPECT_EQ(staged.judge().reason + find_stray_writes(staged.inputs(), staged.results()).reason, "")
              << problem << " " << variant->name << " " << name_of(dtype);
        }
      }
    }
  }
}

/// The verifier's complaint about `answer`, given for x ∘ y.
template <class T>
std::string complaint(const char* problem, T x, T y, T answer) {
  StagedTask staged({.problem = problem, .dtype = dtype_of<T>(), .shape = {1, 1}});
  staged.inputs().view<T>(0)(0, 0) = x;
  staged.inputs().view<T>(1)(0, 0) = y;
  staged.results().view<T>(2)(0, 0) = answer;
  const Finding finding = staged.judge();
  EXPECT_EQ(finding.verdict, finding.reason.empty() ? Verdict::passed : Verdict::wrong_answer);
  return finding.reason;
}

TEST(Elementwise, IntegersWrapAndDivideByZeroAsDocumented) {
  EXPECT_EQ(complaint("add", INT_MAX, 1, INT_MIN), "");
  EXPECT_EQ(complaint("mul", 65536, 65537, 65536), "");
  EXPECT_EQ(complaint("div", INT_MIN, -1, INT_MIN), "");
  EXPECT_EQ(complaint("div", 7, 0, 0), "");
  EXPECT_NE(complaint("div", 7, 0, -1), "");
  EXPECT_EQ(complaint("div", -7, 2, -4), "C[0][0] is -4, not -7 / 2 = -3; 1 of 1 elements are wrong");
}

TEST(Elementwise, FloatsMustBeRoundedCorrectly) {
  EXPECT_EQ(complaint("div", 1.0F, 3.0F, 0x1.555556p-2F), "");
  EXPECT_NE(complaint("div", 1.0F, 3.0F, 0x1.555554p-2F), "");
  EXPECT_NE(complaint("mul", 0x1p-100F, 0x1p-40F, 0.0F), "");
  EXPECT_NE(complaint("mul", -1.0, 0.0, 0.0), "");
  EXPECT_NE(complaint("sub", 1.0F, 2.0F, NAN), "");
  EXPECT_EQ(complaint("sub", INFINITY, INFINITY, NAN), "");
}

TEST(Elementwise, TheCasesExposeShortcuts) {
  const auto failed_cases = [](DType dtype, const auto& shortcut) {
    using T = decltype(shortcut(0, 1));
    int failed = 0;
    for (const Task& task : find_problem("div").check_cases(dtype)) {
      if (task.pattern == uniform_pattern) continue;
      StagedTask staged(task);
      const Elementwise<T> x = elementwise_of<T>(staged.results());
      for (Index i = 0; i < x.c.rows; ++i) {
        for (Index j = 0; j < x.c.cols; ++j) x.c(i, j) = shortcut(x.a(i, j), x.b(i, j));
      }
      failed += staged.judge().verdict == Verdict::wrong_answer ? 1 : 0;
    }
    return failed;
  };
  EXPECT_EQ(failed_cases(DType::f32, [](float x, float y) { return x * (1 / y); }), 2);
  EXPECT_EQ(failed_cases(DType::i32, [](int x, int y) { return y == 0 ? -1 : Divide{}(x, y); }), 2);
  EXPECT_EQ(failed_cases(DType::i32, [](int x, int y) { return Divide{}(x, y); }), 0);
}

}  // namespace
}  // namespace podium
