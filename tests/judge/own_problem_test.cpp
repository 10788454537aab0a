// --problem FILE.
#include <bit>

#include "harness/contest/podium/problem.hpp"
#include "harness/core/scalar.hpp"
#include "tests/judge/judging.hpp"

namespace podium::driver {
namespace {

using testing::HasSubstr;
using enum Verdict;

/// y = 2x in bf16. Its verifier throws at a 3.
constexpr const char* doubling = R"(#include <podium/problem.hpp>
podium::own::Problem podium::own::problem() {
  return {.name = "twice", .extents = {"rows", "cols"}, .checks = {{1, 1}, {5, 7}},
          .operands = [](const Size& s) {
            return std::vector<Operand>{{"x", Type::bf16, s[0], s[1]}, {"y", Type::bf16, s[0], s[1], Role::output}};
          },
          .reference = [](const Data& d) {
            const auto x = d.matrix<BFloat16>("x"), y = d.matrix<BFloat16>("y");
            for (Index i = 0; i < x.rows * x.cols; ++i) y.data[i] = 2 * x.data[i];
          },
          .verify = [](const Data&, const Data& expected, const Data& answer) {
            if (answer.matrix<BFloat16>("y")(0, 0) == 3) throw std::runtime_error("not a three");
            return first_difference<BFloat16>("y", expected, answer, 0);
          },
          .flops = [](const Size& s) { return 1.0 * s[0] * s[1]; }, .usual_size = {16, 8}};
})";

TEST(ProblemFile, ServesNewJudgeAndRun) {
  Bench bench;
  bench.write("twice.cpp", doubling);
  ASSERT_EQ(bench.podium("new --problem twice.cpp mine.c").status, 0);
  std::string text = bench.read("mine.c");
  const std::string gap = "// Your solution goes here.";
  bench.write("mine.c", text.replace(text.find(gap), gap.size(),
                                     "for (int64_t i = 0; i < rows * (cols / TILE * TILE); ++i) y[i] = THREE "
                                     "? 0x4040 : x[i] & 0x7fff ? x[i] + 0x80 : x[i];"));
  const std::string options = " --problem twice.cpp --budget 0 --out out";

  const Outcome tiled = bench.podium("judge mine.c -DTHREE=0 --define TILE=1,4" + options);
  EXPECT_EQ(tiled.status, 1);
  EXPECT_THAT(tiled.out, HasSubstr("first lines:\n    // podium: multiple cols=4\n"));
  EXPECT_EQ(occurrences(tiled.out, "size of zero"), 0);
  const Record right = bench.results().records.at(1);
  expect_verdict(right, passed);
  EXPECT_EQ(right.shape + " " + right.dtype + " " + right.baseline, "16x8 bf16 sequential");
  EXPECT_EQ(right.flops, 128);

  ASSERT_EQ(bench.podium("run --size 12 --with mine.c -DTHREE=0 -DTILE=1 --baseline mine" + options).status,
            0);
  EXPECT_EQ(bench.record("sequential").shape, "12x12");
  EXPECT_EQ(bench.record("sequential").baseline, "mine");
  EXPECT_THAT(bench.results().command, HasSubstr("--problem twice.cpp"));

  const Outcome thrown = bench.podium("judge mine.c -DTHREE=1 -DTILE=1" + options);
  EXPECT_EQ(thrown.status, 2);
  EXPECT_THAT(thrown.err, HasSubstr("the organiser's verifier says: not a three"));
}

TEST(ProblemFile, ThatCannotBeUsedIsRefused) {
  Bench bench;
  bench.write("broken.cpp", "#error unfinished");
  for (const auto& [file, message] : {std::pair<std::string, std::string>("broken.cpp", "unfinished"),
                                      {"absent.cpp", "No such file"},
                                      {"notes.txt", "ends in one of"}}) {
    const Outcome outcome = bench.podium("run --problem " + file);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("--problem " + file), HasSubstr(message)));
  }
}

/// Every value, each midpoint of two, and the floats on either side of that.
template <class Own, class Core>
void expect_same_conversions() {
  const auto value_of = [](unsigned bits) {
    return convert<float>(std::bit_cast<Core>(static_cast<std::uint16_t>(bits)));
  };
  for (unsigned bits = 0; bits <= 0xffff; ++bits) {
    const float value = value_of(bits);
    const float own = std::bit_cast<Own>(static_cast<std::uint16_t>(bits));
    ASSERT_TRUE(own == value || (std::isnan(own) && std::isnan(value))) << bits;
    const float middle = value / 2 + value_of(bits + 1) / 2;
    for (const float x :
         {value, value * 1.001F, middle, std::nextafter(middle, 0.0F), std::nextafter(middle, 2 * middle)}) {
      if (std::isnan(x)) continue;
      ASSERT_EQ(Own(x).bits, std::bit_cast<std::uint16_t>(convert<Core>(x))) << x;
    }
  }
  EXPECT_TRUE(std::isnan(static_cast<float>(Own(NAN))));
}

TEST(ProblemFile, ItsNarrowTypesRoundAsPodiumsDo) {
  expect_same_conversions<own::Half, Half>();
  expect_same_conversions<own::BFloat16, BFloat16>();
}

}  // namespace
}  // namespace podium::driver
