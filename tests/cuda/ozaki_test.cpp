// What `podium check` does not look at in `ozaki`: its number theory, its slabs, its guard's decisions, and
// that the gates would notice if the guard or a modulus were missing.
#include "kernels/gemm/ozaki.hpp"

#include <gmock/gmock.h>

#include <random>

#include "harness/device/resources.hpp"
#include "kernels/gemm/ozaki/slabs.hpp"
#include "kernels/gemm/split_k.hpp"
#include "tests/cuda/on_card.hpp"

namespace podium {
namespace {

using testing::HasSubstr;

unsigned modulo(Int128 x, unsigned p) { return static_cast<unsigned>((x % p + p) % p); }

/// What the card's byte-wise dot products make of x.
unsigned folded(std::int64_t x, const Folding& folding) {
  unsigned sum = folding.bias;
  for (int byte = 0; byte < 8; ++byte)
    sum +=
        ((x + entry_offset) >> (8 * byte) & 0xff) * (folding.weights[byte / 4] >> (8 * (byte % 4)) & 0xffU);
  return sum;
}

template <class T>
class OzakiArithmetic : public testing::Test {};
using WideTypes = testing::Types<double, Complex64>;
using OzakiTypes = testing::Types<double, Complex64, Complex32>;
TYPED_TEST_SUITE(OzakiArithmetic, OzakiTypes);

TYPED_TEST(OzakiArithmetic, QuotientsByTheReciprocalAreExact) {
  for (const Modulus& modulus : moduli<TypeParam>().at) {
    // The error grows with x, and shows first on either side of a multiple.
    const unsigned multiple = (1U << 22U) / modulus.value * modulus.value;
    for (const unsigned x : {modulus.value - 1, modulus.value, multiple - 1, multiple})
      EXPECT_EQ(static_cast<unsigned>(x * double{modulus.reciprocal}), x / modulus.value) << modulus.value;
  }
}

template <class T, class Sum>
void expect_exact_products() {
  std::mt19937_64 random(1);
  for (const int count : {usual_moduli<T>, usual_moduli<T> + 1, most_moduli<T>}) {
    const Basis<T, Sum> basis(count);
    const auto limit = static_cast<std::int64_t>(norm_limit<T>(count) / (is_complex<T> ? 1.415 : 1));
    std::uniform_int_distribution<std::int64_t> any(-limit, limit);
    for (int draw = 0; draw < 3000; ++draw) {
      const auto entry = [&] {
        return draw % 3 == 0 ? (random() % 2 == 0 ? limit : -limit) : any(random) >> (draw % 60);
      };
      const std::array a = {entry(), is_complex<T> ? entry() : 0};
      const std::array b = {entry(), is_complex<T> ? entry() : 0};
      std::array<Sum, 2> sums{};
      for (int i = 0; i < count; ++i) {
        const Modulus& modulus = moduli<T>().at[i];
        const auto product = [&](Int128 sign) {
          const auto residue = [&](const auto& x) {
            return folded(x[0], modulus.plain) + sign * folded(x[1], modulus.times_root);
          };
          return static_cast<typename Sum::Factor>(modulo(residue(a) * residue(b), modulus.value));
        };
        if constexpr (is_complex<T>) {
          sums[0].add(product(1) + product(-1), basis.weights[0][i]);
          sums[1].add(product(1) - product(-1), basis.weights[1][i]);
        } else {
          sums[0].add(product(0), basis.weights[0][i]);
        }
      }
      ASSERT_EQ(static_cast<Real<T>>(basis.product.reduce(sums[0])),
                static_cast<Real<T>>(Int128{a[0]} * b[0] - Int128{a[1]} * b[1]))
          << draw;
      ASSERT_EQ(static_cast<Real<T>>(basis.product.reduce(sums[1])),
                static_cast<Real<T>>(Int128{a[0]} * b[1] + Int128{a[1]} * b[0]))
          << draw;
    }
  }
}

TYPED_TEST(OzakiArithmetic, RebuildsAProductFromItsResidues) { expect_exact_products<TypeParam, Limbs>(); }

TYPED_TEST(OzakiArithmetic, RebuildsItInIntegersToo) { expect_exact_products<TypeParam, IntegerLimbs>(); }

// Random residues come nowhere near the largest sums.
TYPED_TEST(OzakiArithmetic, NoSumOfLimbsCanOutgrowADouble) {
  const Basis<TypeParam, Limbs> basis(most_moduli<TypeParam>);
  const std::array limbs = {&Limbs::low, &Limbs::middle, &Limbs::high};
  for (int part = 0; part < planes_per_modulus<TypeParam>; ++part) {
    // A real part's factors are sums of residues, and an imaginary part's are differences.
    const auto largest_sum = [&](double Limbs::* limb) {
      std::array<double, 2> by_sign{};
      for (int i = 0; i < most_moduli<TypeParam>; ++i) {
        const double weight = basis.weights[part][i].*limb;
        by_sign.at(weight < 0) += std::fabs(weight) * moduli<TypeParam>().at[i].value;
      }
      return part == 0 ? planes_per_modulus<TypeParam> * std::ranges::max(by_sign) : by_sign[0] + by_sign[1];
    };
    const double quotient = largest_sum(&Limbs::high) * basis.product.inverse + 1;
    for (int place = 0; place < 3; ++place) {
      const double largest = largest_sum(limbs.at(place)) +
                             (place < 2 ? quotient * std::fabs(basis.product.limbs.*limbs.at(place)) : 0);
      EXPECT_LT(largest, std::ldexp(0x1p53, place * basis.product.limb_bits)) << place;
    }
  }
}

TYPED_TEST(OzakiArithmetic, SlabsKeepToTheirMemory) {
  using T = TypeParam;
  std::mt19937 random(2);
  const auto extent = [&] {
    return static_cast<Index>(std::exp2(std::uniform_real_distribution<double>(9, 15)(random)));
  };
  int cut = 0;
  for (int draw = 0; draw < 500; ++draw) {
    const Index m = extent();
    const Index n = extent();
    const Index k = extent();
    const auto gemm =
        make_gemm<T>({nullptr, m, k, k}, Op::none, {nullptr, k, n, n}, Op::none, {nullptr, m, n, n});
    const double limit = operand_bytes(gemm) * (draw % 2 == 0 ? 2.5 : 1.1);
    const std::optional<SlabShape> shape = choose_slabs(gemm, false, limit);
    ASSERT_TRUE(shape || draw % 2 == 1);
    if (!shape) continue;
    Workspace needed;
    OzakiBuffers<T>(gemm, *shape, false, needed);
    ASSERT_LT(static_cast<double>(needed.used_bytes()), limit);
    cut += shape->rows < m || shape->cols < n ? 1 : 0;
    ASSERT_FALSE(choose_slabs(gemm, false, 1e5));
  }
  EXPECT_GT(cut, 200);
}

template <class T>
class OzakiOnCard : public OnCard {
 protected:
  Gemm<T> loaded(const std::string& pattern, const Shape& shape = {768, 640, 1025}) {
    const Task task{
        .problem = "gemm", .dtype = dtype_of<T>(), .shape = shape, .op = "nn", .pattern = pattern};
    load(task);
    return gemm_of<T>(task, device);
  }

  Verdict verdict_of(const Gemm<T>& gemm, const OzakiSettings& settings) {
    run(plan_ozaki(gemm, {.survey = Survey::never, .ozaki = settings}).value().plan);
    return judge().verdict;
  }
};
TYPED_TEST_SUITE(OzakiOnCard, WideTypes);

TYPED_TEST(OzakiOnCard, TheScoresTakeOrdinaryInputAndRejectTheRest) {
  for (const char* pattern : {"uniform", "gaussian", "graded", "signs", "positive", "constant", "zero_lines"})
    EXPECT_THAT(this->run(plan_ozaki(this->loaded(pattern), {.survey = Survey::never}).value().plan).name,
                HasSubstr("moduli"))
        << pattern;
  for (const char* pattern : {"ramp", "hidden_outlier", "heavy_tailed", "single_product", "complementary",
                              "both_upper", "non_finite", "subnormal_inputs"})
    EXPECT_THAT(this->run(plan_ozaki(this->loaded(pattern), {.survey = Survey::never}).value().plan).name,
                HasSubstr("rejected"))
        << pattern;
}

TYPED_TEST(OzakiOnCard, TheGuardAddsAModulusForSomewhatSparseInput) {
  const Gemm<TypeParam> gemm = this->loaded("signs");
  // B keeps one row in 200, and so has an angle of 86°.
  const MatrixView<TypeParam> b = this->inputs.template view<TypeParam>(1);
  for (Index p = 0; p < b.rows; ++p) {
    if (p % 205 != 0) std::fill_n(&b(p, 0), b.cols, TypeParam{});
  }
  EXPECT_THAT(this->run(plan_ozaki(gemm).value().plan).name,
              HasSubstr(std::to_string(usual_moduli<TypeParam> + 1) + " moduli"));
  EXPECT_EQ(this->judge().verdict, Verdict::passed);
}

TYPED_TEST(OzakiOnCard, TheGatesRejectItWithoutItsGuard) {
  for (const char* pattern : {"ramp", "hidden_outlier", "non_finite"}) {
    const Gemm<TypeParam> gemm = this->loaded(pattern);
    EXPECT_EQ(this->verdict_of(gemm, {}), Verdict::passed) << pattern;
    EXPECT_EQ(this->verdict_of(gemm, {.guarded = false}), Verdict::wrong_answer) << pattern;
  }
}

TYPED_TEST(OzakiOnCard, TheGatesRejectItWithAModulusLess) {
  const Gemm<TypeParam> gemm = this->loaded("uniform");
  EXPECT_EQ(this->verdict_of(gemm, {.guarded = false}), Verdict::passed);
  EXPECT_EQ(this->verdict_of(gemm, {.guarded = false, .missing_moduli = 1}), Verdict::wrong_answer);
  // It fails by its accuracy, and not by gross errors.
  EXPECT_LT(this->judge().error.value(), 100);
}

TYPED_TEST(OzakiOnCard, SlabsGiveTheSameBits) {
  const Gemm<TypeParam> gemm = this->loaded("gaussian", {1300, 1100, 700});
  const auto product = [&](double operands) {
    const Plan plan =
        plan_ozaki(gemm, {.ozaki = {.workspace_limit_bytes = operands * operand_bytes(gemm)}}).value().plan;
    EXPECT_EQ(this->run(plan).name.ends_with("slabs"), operands < 1);
    const MatrixView<TypeParam> c = this->results.template view<TypeParam>(2);
    return std::vector(c.data, c.data + c.rows * c.cols);
  };
  EXPECT_TRUE(product(0.5) == product(10));
}

TYPED_TEST(OzakiOnCard, OtherCardsKernelsGiveTheSameBits) {
  // The last product is longer than a stretch.
  for (const Shape& shape : {Shape{520, 700, 1025}, Shape{260, 300, 33000}}) {
    const Gemm<TypeParam> gemm = this->loaded("gaussian", shape);
    const auto product = [&](const RatedCard& card) {
      this->run(plan_ozaki(gemm, {.ozaki = {.workspace_limit_bytes = 1e9}}, card).value().plan);
      const MatrixView<TypeParam> c = this->results.template view<TypeParam>(2);
      return std::vector(c.data, c.data + c.rows * c.cols);
    };
    RatedCard other = rated_card();
    other.arch = std::min(other.arch, 89);
    other.fast_f64 = !other.fast_f64;
    EXPECT_TRUE(product(other) == product(rated_card()));
    EXPECT_EQ(this->judge().verdict, Verdict::passed);
  }
}

TYPED_TEST(OzakiOnCard, TakesSlabsWhenLittleMemoryIsFree) {
  const Gemm<TypeParam> gemm = this->loaded("uniform", {2304, 2304, 2304});
  const Plan whole = plan_ozaki(gemm).value().plan;
  ASSERT_THAT(whole.route.name, testing::EndsWith("moduli"));
  const std::size_t left_free = whole.workspace_bytes / 2;
  const Plan cut = [&] {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes));
    const DeviceBuffer rest(free_bytes - left_free);
    return plan_ozaki(gemm).value().plan;
  }();
  EXPECT_LT(cut.workspace_bytes, left_free);
  EXPECT_THAT(this->run(cut).name, testing::EndsWith("slabs"));
  EXPECT_EQ(this->judge().verdict, Verdict::passed);
}

TYPED_TEST(OzakiOnCard, BestUsesItOnlyIfAllowed) {
  constexpr Index n = 4096;
  const auto gemm =
      make_gemm<TypeParam>({nullptr, n, n, n}, Op::none, {nullptr, n, n, n}, Op::none, {nullptr, n, n, n});
  EXPECT_THAT(plan_best_gemm(gemm).route.name, HasSubstr("ozaki"));
  EXPECT_THAT(plan_best_gemm(gemm, {.allow_emulation = false}).route.name, testing::Not(HasSubstr("ozaki")));
}

}  // namespace
}  // namespace podium
