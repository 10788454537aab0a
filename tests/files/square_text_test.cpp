#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

TEST(SquareText, ReadsByRowsAndKeepsThePath) {
  const TemporaryFile file("2\n1 2\n3 4\n");
  const FileMatrix matrix = read_path(file.path());
  EXPECT_EQ(matrix.name, file.path());
  EXPECT_EQ(matrix.rows, 2);
  EXPECT_EQ(matrix.cols, 2);
  EXPECT_FALSE(matrix.is_complex);
  EXPECT_EQ(matrix.values, Values({1, 2, 3, 4}));
}

TEST(SquareText, TakesAnyLayout) {
  for (const char* text : {"2 1 2 3 4", "2\n1\n2\n3\n4\n", "2 1 2\n3 4", "\n\n  2\n\n\t1\t2 \n\n3 4\n\n",
                           "2.0000000e+00\n1 2\n3 4", "Matrix A (2 by 2)\n\n2\n1 2\n3 4", "2\n1,2\n3,4\n",
                           "2,,\n1,2,\n3,4,\n"}) {
    expect_accepted({{text, {1, 2, 3, 4}}});
  }
}

TEST(SquareText, RefusesAWrongCountWithBothCounts) {
  expect_refused({
      {"2\n1 2\n3\n", "1:1: the order 2 promises 4 numbers, but the file holds 3"},
      {"2\n1 2\n3 4\n 5\n", "4:2: the order 2 promises 4 numbers, but the file holds 5"},
      {"2\n1 2\n3 4\n5 6\n", "4:1: the order 2 promises 4 numbers, but the file holds 6; that is a system"},
      {"3\n1\n2\n", "1:1: the order 3 promises 9 numbers, but the file holds 2; if it is a column"},
      {"10000\n1\n", "1:1: the order 10000 promises 100000000 numbers, but the file holds 1"},
      {"1\n5\nend\n", "3:1: 'end' is not a number"},
  });
}

TEST(SquareText, RefusesABadOrder) {
  expect_refused(
      {
          {"0\n", "1:1: a 0x0 matrix is empty"},
          {"-2\n1 2 3 4", "1:1: the order must be a whole number and not negative, but is '-2'"},
          {"2.5\n1 2 3 4", "1:1: the order must be a whole number"},
          {"nan\n1", "1:1: the order must be a whole number"},
          {"99999999999999999999\n1", "1:1: the order is too large"},
          {"4294967296\n1", "1:1: a dense 4294967296x4294967296 matrix needs"},
      },
      "", {.layout = TextLayout::square});
}

TEST(SquareText, HonoursTheLimitToTheByte) {
  EXPECT_EQ(read_text("2 1 2 3 4", 32).rows, 2);
  EXPECT_EQ(refusal("2 1 2 3 4", 31),
            "1:1: a dense 2x2 matrix needs 32 bytes, more than the limit of 31 bytes (--input-limit)");
}

TEST(SquareText, DoesNotMistakeATableForIt) {
  // This 2x5 table also reads as the order 3 and nine numbers.
  EXPECT_EQ(read_text("3 1 2 3 4\n5 6 7 8 9\n").cols, 5);
  EXPECT_EQ(read_fully("3 1 2 3 4\n5 6 7 8 9\n", {.layout = TextLayout::square}).matrix.cols, 3);
  expect_accepted({{"1", {1}}, {"0\n", {0}}, {"1,2", {1, 2}}, {"3 4", {3, 4}}, {"3.0\n4\n", {3, 4}}});
}

TEST(SquareText, WarnsWhereARowOrColumnWouldReadToo) {
  using testing::ElementsAre;
  using testing::HasSubstr;
  for (const char* text : {"1\n5\n", "2 1 2 3 4"}) {
    EXPECT_THAT(read_fully(text).warnings,
                ElementsAre(HasSubstr("as the order; if it is an entry, give --layout")));
    EXPECT_TRUE(MatrixSource("A", text, ample_bytes).has_two_layouts({}));
  }
  EXPECT_THAT(read_fully("1.0e0\n5.0e0\n").warnings, ElementsAre(HasSubstr("as an entry")));
  EXPECT_THAT(read_fully("2\n1\n2\n3\n4\n").warnings, ElementsAre());
  EXPECT_FALSE(MatrixSource("A", "2\n1 2\n3 4\n", ample_bytes).has_two_layouts({}));
}

TEST(System, IsReadAsAugmentedRowsHoweverItIsLaidOut) {
  const ReadOptions system{.expect = Expect::system};
  for (const char* text : {"2 1 2 3 4 5 6", "2\n1 2\n3 4\n5 6\n", "2\n1\n2\n3\n4\n5\n6", "2 1\n2 3 4\t5\n\n6",
                           "1 2 5\n3 4 6\n", "x,y,b\n1,2,5\n3,4,6\n"}) {
    expect_accepted({{text, {1, 2, 5, 3, 4, 6}}}, "", system);
  }
  expect_accepted(
      {{"1 2", {1, 2}}, {"1 2 3", {2, 3}}, {"2\n1 2j 3 4 5j 6", {1, 0, 0, 2, 0, 5, 3, 0, 4, 0, 6, 0}}}, "",
      system);
  // Three lines of seven are the order 4 and twenty numbers.
  EXPECT_EQ(read_fully("4 1 1 1 1 1 1\n1 1 1 1 1 1 1\n1 1 1 1 1 1 1\n", system).matrix.rows, 4);
  EXPECT_TRUE(read_fully("2\n1 2 5\n3 4 6\n", system).may_be_augmented);
  EXPECT_FALSE(read_fully("2\n1 2\n3 4\n5 6\n", system).may_be_augmented);
}

TEST(System, OfTheWrongCountIsRefusedWithBothCounts) {
  expect_refused(
      {{"2\n1 2\n3 4\n", "1:1: the order 2 promises 6 numbers for A and b, but the file holds 4; b is"},
       {"2 1 2 3 4 5", "1:1: the order 2 promises 6 numbers for A and b, but the file holds 5"},
       {"2 1 2 3\n4 5", "1:1: the order 2 promises 6 numbers for A and b, but the file holds 5"},
       {"1\n2 3 4", "2:5: the order 1 promises 2 numbers for A and b, but the file holds 3"}},
      "", {.expect = Expect::system});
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

TEST(SquareText, RoundsEverySpellingAsStrtodDoes) {
  std::mt19937_64 random(5);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string digits;
    for (auto count = 1 + random() % (trial % 50 == 0 ? 800 : 22); count > 0; --count)
      digits += std::to_string(random() % 10);
    digits.insert(random() % digits.size(), ".");
    const int exponent =
        static_cast<int>(random() % (trial % 2 == 0 ? 60 : 700)) - (trial % 2 == 0 ? 30 : 350);
    const double value = std::strtod(fmt::format("{}e{}", digits, exponent).c_str(), nullptr);
    const std::string token =
        fmt::format("{}{}{:+04}", digits, std::array{"e", "D", ""}.at(trial % 3), exponent);
    if (std::isinf(value)) {
      ASSERT_THAT(refusal("1 " + token), testing::HasSubstr("is too large")) << token;
    } else {
      ASSERT_EQ(read_text("1 " + token).values, Values{value}) << token;
    }
  }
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
