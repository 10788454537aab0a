// The guard of the emulated products: its decisions, its survey, and that the gates would notice a missing
// repair.
#include <gmock/gmock.h>

#include "kernels/gemm/ozaki.hpp"
#include "kernels/gemm/ozaki/levels.hpp"
#include "kernels/gemm/split_f16.hpp"
#include "kernels/gemm/split_f16/pieces.hpp"
#include "tests/cuda/on_card.hpp"

namespace podium {
namespace {

using testing::HasSubstr;
using testing::Not;

Guard scored(unsigned of_a, unsigned of_b, unsigned findings = Guard::inexact) {
  return {.worst_scores = {of_a, of_b}, .findings = {findings, 0}};
}

TEST(Guard, WeighsTinyEntriesAgainstTheDepth) {
  const GuardRules rules = split_rules(100, false);
  EXPECT_EQ(scored(300, 100).level(rules), 0);
  EXPECT_EQ(scored(300, 101).level(rules), no_level);
  EXPECT_EQ(scored(400, 400, 0).level(rules), 0);
  EXPECT_EQ(scored(400, 400).level(split_rules(100, true)), 0);
  EXPECT_EQ(scored(Guard::hopeless, 0).level(split_rules(100, true)), no_level);
}

int level_at(float degrees, const OzakiSettings& settings = {}) {
  const auto both = static_cast<unsigned>(degrees * 3.14159F / 180 * score_of_a_radian);
  return scored(both / 3, both - both / 3).level(make_levels<double>(settings).rules);
}

TEST(Guard, AddsModuliAndThenGivesUpAsTheAnglesWiden) {
  EXPECT_EQ(level_at(80), 0);
  EXPECT_EQ(level_at(81), 1);
  EXPECT_EQ(level_at(89), 1);
  EXPECT_EQ(level_at(89.9F), 2);
  EXPECT_EQ(level_at(90), no_level);
  EXPECT_EQ(level_at(60, {.most_accurate = true}), 1);
}

TEST(Guard, WantsASurveyOnlyWhereThatCanHelp) {
  const GuardRules rules = split_rules(100, false);
  EXPECT_FALSE(scored(300, 100).wants_survey(rules));
  EXPECT_TRUE(scored(300, 101).wants_survey(rules));
  EXPECT_FALSE(scored(Guard::hopeless, 0).wants_survey(rules));
  EXPECT_FALSE(scored(300, 101, Guard::inexact | Guard::has_imaginary).wants_survey(rules));
}

TEST(Guard, TakesTheLowestLevelWithFewDoubts) {
  const auto level_with = [](const std::array<unsigned, most_levels>& doubts) {
    return Guard{.surveyed = 1, .most_repairs = 400, .doubts = doubts}.level(make_levels<double>({}).rules);
  };
  EXPECT_EQ(level_with({50, 30, 20}), 0);
  EXPECT_EQ(level_with({51, 30, 20}), 1);
  EXPECT_EQ(level_with({0, 0, 400}), 2);
  EXPECT_EQ(level_with({0, 0, 401}), no_level);
}

TEST(Survey, ItsBytesNeverOverstateASum) {
  for (std::uint64_t sum = 0; sum <= largest_magnitude; sum += 1 + sum / 97) {
    for (const std::uint64_t x : {sum, std::min<std::uint64_t>(std::bit_ceil(sum) - 1, largest_magnitude)}) {
      const unsigned code = encode_magnitude(x);
      ASSERT_LE(code, 255);
      ASSERT_LE(double{decode_magnitude(code)}, x);
      ASSERT_GE(1.125 * decode_magnitude(code), x);
    }
  }
}

template <class T>
class GuardOnCard : public OnCard {
 protected:
  Gemm<T> loaded(const std::string& pattern, const std::string& op = "nn", double beta = 0) {
    const Task task{.problem = "gemm",
                    .dtype = dtype_of<T>(),
                    .shape = {1100, 900, 1025},
                    .op = op,
                    .alpha = {1 + beta, 0},
                    .beta = {beta, 0},
                    .pattern = pattern};
    load(task);
    on_host = gemm_of<T>(task, inputs);
    return gemm_of<T>(task, device);
  }

  static Plan emulated(const Gemm<T>& gemm, Survey survey, const RatedCard& card = rated_card()) {
    if constexpr (std::is_same_v<T, float>) {
      return plan_split_f16(gemm, {.survey = survey}, card).value().plan;
    } else {
      return plan_ozaki(gemm, {.survey = survey}, card).value().plan;
    }
  }

  static T& entry(const Factor<T>& factor, Index line, Index p) { return const_cast<T&>(factor(line, p)); }

  /// One entry dwarfs the rest of a row of A, and so decides its scale; but some columns of B are zero there.
  void hide_outlier(Index columns) {
    entry(on_host.a, 700, 5) = convert<T>(0x1p40);
    for (Index j = 0; j < columns; ++j) entry(on_host.b, 7 * j, 5) = T{};
  }

  Gemm<T> on_host;
};
using EmulatedTypes = testing::Types<float, double, Complex32, Complex64>;
TYPED_TEST_SUITE(GuardOnCard, EmulatedTypes);

TYPED_TEST(GuardOnCard, EveryKindOfDataIsEmulatedAndPasses) {
  for (const std::string& kind : find_problem("gemm").info.data_kinds) {
    EXPECT_THAT(this->run(this->emulated(this->loaded(kind), Survey::always)).name,
                Not(HasSubstr("rejected")))
        << kind;
    EXPECT_EQ(this->judge().reason, "") << kind;
  }
}

TYPED_TEST(GuardOnCard, RepairsTheFewElementsThatWouldFailTheGates) {
  RatedCard other = rated_card();
  other.arch = std::min(other.arch, 89);
  for (const auto& [op, beta, card] : {std::tuple("nn", 0.0, rated_card()), {"tt", 0.5, other}}) {
    const Gemm<TypeParam> gemm = this->loaded("uniform", op, beta);
    this->hide_outlier(40);
    const Plan plan = this->emulated(gemm, Survey::always, card);
    EXPECT_THAT(this->run(plan).name, testing::ContainsRegex("surveyed, [1-9][0-9]+ elements repaired"))
        << op;
    EXPECT_EQ(this->judge().reason, "") << op;
    EXPECT_EQ(this->runs_that_differ(plan, 3), 0) << op;

    this->run(this->emulated(gemm, Survey::without_repair, card));
    EXPECT_THAT(this->judge().reason, HasSubstr("C[700][")) << op;
    EXPECT_THAT(this->run(this->emulated(gemm, Survey::never, card)).name, HasSubstr("rejected")) << op;
  }
}

TYPED_TEST(GuardOnCard, GoesNativeWhereMostElementsWouldNeedRepair) {
  for (const char* pattern : {"ramp", "hidden_outlier", "non_finite"}) {
    EXPECT_THAT(this->run(this->emulated(this->loaded(pattern), Survey::always)).name, HasSubstr("rejected"))
        << pattern;
    EXPECT_EQ(this->judge().reason, "") << pattern;
  }
}

template <class T>
using ComplexGuardOnCard = GuardOnCard<T>;
using ComplexTypes = testing::Types<Complex32, Complex64>;
TYPED_TEST_SUITE(ComplexGuardOnCard, ComplexTypes);

// As in a complex-step derivative: Im((X + i·h·D)·B) is h·D·B, for a real B.
TYPED_TEST(ComplexGuardOnCard, TinyImaginaryPartsKeepTheirDigits) {
  using T = TypeParam;
  const Gemm<T> gemm = this->loaded("uniform");
  const Gemm<T>& host = this->on_host;
  for (Index p = 0; p < gemm.k(); ++p) {
    for (Index i = 0; i < gemm.m(); ++i) this->entry(host.a, i, p).im *= 0x1p-70F;
    for (Index j = 0; j < gemm.n(); ++j) this->entry(host.b, j, p).im = 0;
  }
  for (const char* variant : {"ozaki", sizeof(T) == 8 ? "split_f16" : "best"}) {
    this->run(this->plan_of(variant));
    for (Index i = 0; i < gemm.n(); i += 37) {
      long double expected = 0;
      double size = 0;
      for (Index p = 0; p < gemm.k(); ++p) {
        expected += static_cast<long double>(host.a(i, p).im) * host.b(i, p).re;
        size += std::fabs(double{host.a(i, p).im} * host.b(i, p).re);
      }
      ASSERT_NEAR(this->results.template view<T>(2)(i, i).im, static_cast<double>(expected),
                  32 * unit_roundoff<T> * size)
          << variant;
    }
  }
}

}  // namespace
}  // namespace podium
