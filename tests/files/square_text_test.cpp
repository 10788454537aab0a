#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <random>

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

TEST(SquareText, ReadsByRowsAndKeepsThePath) {
  const TemporaryFile file("2\n1 2\n3 4\n");
  const FileMatrix matrix = read_matrix_file(file.path(), ample_bytes);
  EXPECT_EQ(matrix.name, file.path());
  EXPECT_EQ(matrix.rows, 2);
  EXPECT_EQ(matrix.cols, 2);
  EXPECT_FALSE(matrix.is_complex);
  EXPECT_EQ(matrix.values, Values({1, 2, 3, 4}));
}

TEST(SquareText, TakesAnyLayout) {
  for (const char* text : {"2 1 2 3 4", "2\n1\n2\n3\n4\n", "2 1 2\n3 4", "\n\n  2\n\n\t1\t2 \n\n3 4\n\n",
                           "2.0000000e+00\n1 2\n3 4", "Matrix A (2 by 2)\n\n2\n1 2\n3 4"}) {
    expect_accepted({{text, {1, 2, 3, 4}}});
  }
}

TEST(SquareText, RefusesAWrongCountWithBothCounts) {
  expect_refused({
      {"2\n1 2\n3\n", "1:1: the order 2 promises 4 numbers, but the file holds 3"},
      {"2\n1 2\n3 4\n 5\n", "4:2: the order 2 promises 4 numbers, but the file holds 5"},
      {"2\n1 2\n3 4\n5 6\n", "4:1: the order 2 promises 4 numbers, but the file holds 6; if the surplus is"},
      {"2\n1,2\n3,4\n", "1:1: the order 2 promises 4 numbers, but the file holds 2; numbers need white"},
      {"10000\n1\n", "1:1: the order 10000 promises 100000000 numbers, but the file holds 1"},
      {"1\n5\nend\n", "3:1: 'end' is not a number"},
      {"1", "1:1: the order 1 promises 1 number, but the file holds 0"},
  });
}

TEST(SquareText, RefusesABadOrder) {
  expect_refused({
      {"0\n", "1:1: a 0x0 matrix is empty"},
      {"-2\n1 2 3 4", "1:1: the order must be a whole number and not negative, but is '-2'"},
      {"2.5\n1 2 3 4", "1:1: the order must be a whole number"},
      {"nan\n1", "1:1: the order must be a whole number"},
      {"99999999999999999999\n1", "1:1: the order is too large"},
      {"4294967296\n1", "1:1: a dense 4294967296x4294967296 matrix needs"},
  });
}

TEST(SquareText, HonoursTheLimitToTheByte) {
  EXPECT_EQ(read_text("2 1 2 3 4", 32).rows, 2);
  EXPECT_EQ(refusal("2 1 2 3 4", 31),
            "1:1: a dense 2x2 matrix needs 32 bytes, more than the limit of 31 bytes");
}

TEST(SquareText, DoesNotMistakeATableForIt) {
  // This 2x5 table also reads as the order 3 and nine numbers.
  expect_refused({{"3 1 2 3 4\n5 6 7 8 9\n", "1:1: this looks like a table without its order"}});
}

TEST(SquareText, ReadsEveryDoubleBackExactly) {
  std::mt19937_64 random(1);
  constexpr int order = 60;
  std::string text = std::to_string(order);
  Values values;
  while (std::ssize(values) < order * order) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isfinite(value)) continue;
    values.push_back(value);
    text += values.size() % 2 == 0 ? fmt::format("\n{}", value) : fmt::format("\n{:+.16E}", value);
  }
  EXPECT_EQ(read_text(text).values, values);
}

TEST(SquareText, RoundsShortDecimalsCorrectly) {
  std::mt19937_64 random(4);
  constexpr int order = 150;
  std::string text = std::to_string(order);
  Values values;
  while (std::ssize(values) < order * order) {
    const double size = std::pow(10.0, static_cast<double>(random() % 10));
    const double value = std::uniform_real_distribution<double>(-size, size)(random);
    const std::string token = fmt::format("{:.{}f}", value, random() % 15);
    values.push_back(std::stod(token));
    text += "\n" + token;
  }
  EXPECT_EQ(read_text(text).values, values);
}

}  // namespace
}  // namespace podium::reading
