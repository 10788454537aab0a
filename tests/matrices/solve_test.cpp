#include <fmt/format.h>

#include "tests/matrices/commands.hpp"

namespace podium::driver {
namespace {

using SolveCommand = Commands;

const std::string solution = "8.0000000000e-01 1.4000000000e+00 \n";

std::string hilbert_system(int n) {
  std::string text;
  for (int i = 1; i <= n; ++i) {
    for (int j = 0; j < n; ++j) text += fmt::format("{} ", 1.0 / (i + j));
    text += "1\n";
  }
  return text;
}

TEST_F(SolveCommand, IsADropInForTheExercise) {
  box.write("in", "2\n2 1\n1 3\n3 5\n");
  EXPECT_EQ(answer("solve < in"), solution);
  EXPECT_THAT(box.errors_so_far(),
              AllOf(HasSubstr("by openblas"), HasSubstr("residual"), HasSubstr("condition")));
  EXPECT_EQ(answer("solve <<< '2 2 1 1 3 3 5'"), solution);
  EXPECT_EQ(answer("solve <<< '1 4 -2'"), "-5.0000000000e-01 \n");
  expect_failure("solve <<< '2 2 1 1 3 3'", 2, "<stdin>:1:1: the order 2 promises 6 numbers for A and b");
  expect_failure("solve < /dev/null", 2, "<stdin>: the file holds no numbers");
}

TEST_F(SolveCommand, TakesOneFileOrTwo) {
  box.write("augmented.csv", "x,y,b\n2,1,3\n1,3,5\n");
  box.write("A", "2 1\n1 3\n");
  box.write("column", "3\n5\n");
  box.write("row", "3,5\n");
  box.write("complex", "3j\n5j\n");
  EXPECT_EQ(answer("solve augmented.csv"), solution);
  EXPECT_EQ(answer("solve A column"), solution);
  EXPECT_EQ(answer("solve A row --decimals 2"), "0.80 1.40 \n");
  EXPECT_EQ(answer("solve A A --decimals 0"), "1 0 \n0 1 \n");
  EXPECT_THAT(matrix_in(answer("solve A complex")).values, near({0, 0.8, 0, 1.4}));
  answer("solve A column -o x.mtx");
  EXPECT_THAT(matrix_in(box.read("x.mtx")).values, near({0.8, 1.4}, 1e-15));

  box.write("long", "3\n5\n7\n");
  expect_failure("solve A", 2, "name b as a second file");
  expect_failure("solve A long", 2, "A has 2 rows, and long has 3");
}

TEST_F(SolveCommand, SharesItsFilesAndOptionsWithRun) {
  box.write("system", "2\n2 1\n1 3\n3 5\n");
  box.write("frame.csv", "0,1,2\n2.0,1.0,3.0\n1.0,3.0,5.0\n");
  for (const std::string input : {"system", "frame.csv --header yes"}) {
    answer("run solve --budget 0 --variants openblas --out out --input " + input);
    EXPECT_EQ(row(box.results(), "openblas").shape, "2");
    EXPECT_THAT(box.results().command, HasSubstr("--input " + input));
  }
}

TEST_F(SolveCommand, NeverGuessesInSilenceThatAnOrderIsFollowedByAugmentedRows) {
  box.write("in", "2\n2 1 1\n3 3 5\n");
  EXPECT_EQ(answer("solve < in"), solution);
  EXPECT_THAT(box.errors_so_far(), HasSubstr("Warning: <stdin>: the lines after the order look like"));
  expect_failure("solve in", 2, "give --header yes if they are, or --layout square");
  EXPECT_EQ(answer("solve in --layout square"), solution);
  EXPECT_EQ(answer("solve in --header yes --decimals 3"), "-0.667 2.333 \n");
}

TEST_F(SolveCommand, NamesTheColumnOfASingularMatrix) {
  expect_failure("solve <<< '1 0 1'", 1, "singular: the pivot in column 1 is zero");
  expect_failure("solve <<< '3 1 2 0 2 4 1 4 8 3 1 1 1'", 1, "singular: the pivot in column 2 is zero");
  std::string text = "4";
  for (int i = 1; i <= 20; ++i) text += fmt::format(" {}", 1.1 * i);
  box.write("in", text);
  for (const std::string dtype : {"f64", "f32"}) {
    expect_failure("solve in --dtype " + dtype, 1, "singular");
    EXPECT_THAT(box.errors_so_far(), HasSubstr("column 3"));
  }
}

TEST_F(SolveCommand, EstimatesTheConditionWhereNoPivotIsSmall) {
  // Ones on the diagonal and minus ones above it: the condition is n * 2^(n-1).
  constexpr int n = 70;
  std::string text;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) text += j < i ? "0 " : j == i ? "1 " : "-1 ";
    text += "1\n";
  }
  box.write("in", text);
  expect_failure("solve in", 1, "its condition is about 4.1e+22");

  box.write("in", hilbert_system(10));
  answer("solve -q in");
  EXPECT_THAT(box.errors_so_far(), HasSubstr("nearly singular for f64"));
  box.write("in", hilbert_system(4));
  EXPECT_THAT(matrix_in(answer("solve -q in")).values, near({-4, 60, -180, 140}, 1e-7));
  EXPECT_EQ(box.errors_so_far(), "");
}

TEST_F(SolveCommand, SolvesWhatIsOnlyBadlyScaled) {
  // Without scaling, the first pivot is the wrong one and x begins with 0.
  EXPECT_EQ(answer("solve <<< '2  2 2e20  1 1  2e20 2'"), "1.0000000000e+00 1.0000000000e+00 \n");
  EXPECT_EQ(answer("solve <<< '2  1e200 1e-200  1e200 2e-200  2 3'"),
            "1.0000000000e-200 1.0000000000e+200 \n");
  EXPECT_EQ(answer("solve <<< '2  1e308 1e308  -1e308 1e308  1e308 0'"),
            "5.0000000000e-01 5.0000000000e-01 \n");
}

TEST_F(SolveCommand, PrintsNothingThatTheVerifierRejects) {
  expect_failure("solve --variant one_wrong <<< '2 2 1 1 3 3 5'", 1, "(wrong_answer)", "impostors");
}

}  // namespace
}  // namespace podium::driver
