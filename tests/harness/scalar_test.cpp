// Conversions to and from f16, bf16 and tf32, and complex arithmetic.
#include "harness/core/scalar.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace podium {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// What IEEE 754 says that the bits of a positive number mean. The top exponent is read as an ordinary one.
double meaning(unsigned bits, int mantissa_bits, int bias) {
  const auto exponent = static_cast<int>(bits >> mantissa_bits);
  const double fraction = std::ldexp(bits & ((1U << mantissa_bits) - 1), -mantissa_bits);
  return exponent == 0 ? std::ldexp(fraction, 1 - bias) : std::ldexp(1 + fraction, exponent - bias);
}

/// Every finite value, every halfway point and the floats on either side of it, in both signs.
template <class T>
void expect_round_to_nearest_even(int mantissa_bits, int bias, unsigned infinity_bits) {
  for (unsigned bits = 0; bits < infinity_bits; ++bits) {
    const double value = meaning(bits, mantissa_bits, bias);
    const auto halfway = static_cast<float>((value + meaning(bits + 1, mantissa_bits, bias)) / 2);
    for (const unsigned sign_bit : {0U, 0x8000U}) {
      const float sign = sign_bit == 0 ? 1 : -1;
      const unsigned low = bits | sign_bit;
      ASSERT_EQ(convert<double>(T{static_cast<std::uint16_t>(low)}), sign * value);
      ASSERT_EQ(convert<T>(sign * value).bits, low);
      ASSERT_EQ(convert<T>(sign * std::nextafter(halfway, 0.0F)).bits, low);
      ASSERT_EQ(convert<T>(sign * halfway).bits, low + low % 2);
      ASSERT_EQ(convert<T>(sign * std::nextafter(halfway, infinity)).bits, low + 1);
    }
  }
}

TEST(Scalar, HalfRoundsToNearestEven) { expect_round_to_nearest_even<Half>(10, 15, 0x7c00); }
TEST(Scalar, BFloat16RoundsToNearestEven) { expect_round_to_nearest_even<BFloat16>(7, 127, 0x7f80); }

TEST(Scalar, Tf32KeepsTenBitsOfAnInputAndAllOfAnOutput) {
  EXPECT_EQ(to_input<Tf32>(1 + 0x1p-10F).value, 1 + 0x1p-10F);
  EXPECT_EQ(to_input<Tf32>(1 + 0x1p-11F).value, 1);
  EXPECT_EQ(to_input<Tf32>(1 + 0x1p-11F + 0x1p-23F).value, 1 + 0x1p-10F);
  EXPECT_EQ(to_input<Tf32>(-1 - 0x3p-11F).value, -1 - 0x1p-9F);
  EXPECT_EQ(to_input<Tf32>(std::numeric_limits<float>::max()).value, infinity);
  EXPECT_EQ(convert<Tf32>(1 + 0x1p-23F).value, 1 + 0x1p-23F);
}

template <class T>
void expect_specials_to_survive() {
  EXPECT_EQ(convert<float>(to_input<T>(infinity)), infinity);
  EXPECT_EQ(convert<float>(to_input<T>(-infinity)), -infinity);
  // Plain rounding would turn the first into Inf and the second into zero.
  for (const std::uint32_t nan : {0x7f800001U, 0xffffffffU}) {
    EXPECT_TRUE(std::isnan(convert<float>(to_input<T>(same_bits<float>(nan)))));
  }
}

TEST(Scalar, InfAndNanSurviveNarrowing) {
  expect_specials_to_survive<Half>();
  expect_specials_to_survive<BFloat16>();
  expect_specials_to_survive<Tf32>();
}

TEST(Scalar, ComplexDivisionAndModulusDoNotOverflow) {
  for (const double scale : {0x1p-1000, 1.0, 0x1p1000}) {
    const Complex64 x{3 * scale, 4 * scale};
    EXPECT_EQ(modulus(x), 5 * scale);
    EXPECT_EQ((x / Complex64{2 * scale, scale}), (Complex64{2, 1}));
    EXPECT_EQ((x / Complex64{-scale, 2 * scale}), (Complex64{1, -2}));
  }
}

}  // namespace
}  // namespace podium
