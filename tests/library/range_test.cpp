// The host's answers at every scale that a type can hold, its ends included.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>

#include "tests/library/test_matrix.hpp"

namespace podium::library_test {
namespace {

Numbers scaled(Numbers numbers, int exponent) {
  for (auto& row : numbers) {
    for (Number& x : row) x = {std::ldexp(x.real(), exponent), std::ldexp(x.imag(), exponent)};
  }
  return numbers;
}

struct Scale {
  Storage storage;
  Number unit;   ///< 1, or 1 + i.
  int exponent;  ///< Seven units times two to this are finite and exact.
  double epsilon;
  int least_exponent;
};

class HostRange : public testing::Test {
 protected:
  void SetUp() override {
    if (podium_get_backend() != PODIUM_BACKEND_OPENBLAS) GTEST_SKIP() << "the card does the work";
  }

  static void for_each_scale(const std::function<void(const Scale&)>& body) {
    for (podium_type type = PODIUM_F32; type <= PODIUM_CF64; ++type) {
      const bool is_double = type == PODIUM_F64 || type == PODIUM_CF64;
      const int least = is_double ? -1074 : -149;
      for (int exponent = least; exponent <= (is_double ? 1021 : 125) && !HasFailure(); ++exponent) {
        SCOPED_TRACE(testing::Message() << "type " << type << ", 2^" << exponent);
        body({{type, exponent % 2 == 0 ? PODIUM_ROW_MAJOR : PODIUM_COL_MAJOR},
              {1, type >= PODIUM_CF32 ? 1.0 : 0},
              exponent,
              is_double ? 0x1p-52 : 0x1p-23,
              least});
      }
    }
  }

  static void expect_solution(const Scale& scale, const Numbers& matrix, const Numbers& side,
                              const Numbers& x) {
    const TestMatrix a(scale.storage, matrix);
    const TestMatrix b(scale.storage, side);
    ASSERT_EQ(podium_solve(scale.storage.type, scale.storage.order, std::ssize(x), 1, a.data(), a.ld(),
                           b.data(), b.ld(), nullptr),
              PODIUM_OK)
        << podium_last_error();
    EXPECT_LE(distance(b.numbers(), x), 8 * scale.epsilon);
  }
};

TEST_F(HostRange, Solves) {
  for_each_scale([](const Scale& scale) {
    const Number u = scale.unit;
    const Number s = scaled({{u}}, scale.exponent)[0][0];
    expect_solution(scale, {{4.0 * s, s}, {s, 4.0 * s}}, {{5.0 * s}, {5.0 * s}}, {{1}, {1}});
    expect_solution(scale, {{6.0 * s}}, {{3.0 * s}}, {{0.5}});
    expect_solution(scale, {{1, 0, 0}, {0, 3.0 * s, s}, {0, s, 5.0 * s}}, {{1}, {2.0 * s}, {-4.0 * s}},
                    {{1}, {1}, {-1}});
  });
}

TEST_F(HostRange, SolvesRowsFromBothEnds) {
  const Scale scale{.storage = {PODIUM_F32}, .epsilon = 0x1p-23};
  expect_solution(scale, {{0x1p90, 0x1p90}, {0x1p-90, 0x1p-89}}, {{0x1p91}, {0x3p-90}}, {{1}, {1}});
}

TEST_F(HostRange, Factorises) {
  for_each_scale([](const Scale& scale) {
    const Number s = scaled({{scale.unit}}, scale.exponent)[0][0];
    const TestMatrix a(scale.storage, {{s, 5.0 * s}, {4.0 * s, 4.0 * s}});
    std::array<std::int32_t, 2> pivots{};
    ASSERT_EQ(podium_lu(scale.storage.type, scale.storage.order, 2, a.data(), a.ld(), pivots.data(), nullptr),
              PODIUM_OK);
    EXPECT_EQ(pivots, (std::array{1, 1}));
    EXPECT_EQ(a.numbers(), (Numbers{{4.0 * s, 4.0 * s}, {0.25, 4.0 * s}}));
  });
}

TEST_F(HostRange, Decomposes) {
  for_each_scale([](const Scale& scale) {
    const Number s = scaled({{scale.storage.type >= PODIUM_CF32 ? Number(0, 1) : 1}}, scale.exponent)[0][0];
    const TestMatrix a(scale.storage, {{3.0 * s, 0}, {4.0 * s, 5.0 * s}});
    const TestMatrix values({scale.epsilon < 0x1p-23 ? PODIUM_F64 : PODIUM_F32}, 1, 2);
    const TestMatrix u(scale.storage, 2, 2);
    const TestMatrix vh(scale.storage, 2, 2);
    ASSERT_EQ(podium_svd(scale.storage.type, scale.storage.order, 2, 2, a.data(), a.ld(), values.data(),
                         u.data(), u.ld(), vh.data(), vh.ld(), nullptr),
              PODIUM_OK);
    EXPECT_LE(distance(scaled(values.numbers(), -scale.exponent), {{std::sqrt(45), std::sqrt(5)}}),
              32 * scale.epsilon + std::ldexp(1, scale.least_exponent - scale.exponent));
    const Numbers whole =
        product(product(u.numbers(), {{std::sqrt(45), 0}, {0, std::sqrt(5)}}), vh.numbers());
    EXPECT_LE(distance(whole, scaled(a.numbers(), -scale.exponent)), 64 * scale.epsilon);
  });
}

}  // namespace
}  // namespace podium::library_test
