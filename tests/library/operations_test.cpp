// The C interface's answers for one matrix.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <thread>

#include "tests/library/every_memory.hpp"

namespace podium::library_test {
namespace {

using testing::HasSubstr;

std::string memory_name(const testing::TestParamInfo<Memory>& in) {
  return std::array{"host", "misaligned_host", "device", "managed"}.at(static_cast<std::size_t>(in.param));
}

INSTANTIATE_TEST_SUITE_P(In, Library,
                         testing::Values(Memory::host, Memory::misaligned_host, Memory::device,
                                         Memory::managed),
                         memory_name);

podium_status multiply(const Storage& storage, std::array<std::int64_t, 3> mnk, const TestMatrix& a,
                       const TestMatrix& b, const TestMatrix& c) {
  return podium_gemm(storage.type, storage.order, PODIUM_NO_TRANS, PODIUM_NO_TRANS, mnk[0], mnk[1], mnk[2],
                     nullptr, a.data(), a.ld(), b.data(), b.ld(), nullptr, c.data(), c.ld(), nullptr);
}

podium_status solve(const Storage& storage, std::int64_t n, std::int64_t sides, const TestMatrix& a,
                    const TestMatrix& b) {
  return podium_solve(storage.type, storage.order, n, sides, a.data(), a.ld(), b.data(), b.ld(), nullptr);
}

void expect_scaled_product(const Storage& storage, podium_op op_a, podium_op op_b) {
  const std::int64_t m = 9;
  const std::int64_t n = 67;
  const std::int64_t k = 5;
  const bool complex = storage.type == PODIUM_CF32 || storage.type == PODIUM_CF64;
  const Numbers scalars = {{{-2, complex ? 1.0 : 0}}, {{0.5, complex ? -1.0 : 0}}};
  const Storage on_host{storage.type > PODIUM_CF64 ? PODIUM_F32 : storage.type};
  const Numbers left = random_numbers(storage.type, m, k, 1);
  const Numbers right = random_numbers(storage.type, k, n, 2);
  Numbers expected = random_numbers(storage.type, m, n, 3);
  const TestMatrix a(storage, applied(op_a, left));
  const TestMatrix b(storage, applied(op_b, right));
  const TestMatrix c(storage, expected);
  ASSERT_EQ(podium_gemm(storage.type, storage.order, op_a, op_b, m, n, k,
                        TestMatrix(on_host, {scalars[0]}).data(), a.data(), a.ld(), b.data(), b.ld(),
                        TestMatrix(on_host, {scalars[1]}).data(), c.data(), c.ld(), nullptr),
            PODIUM_OK)
      << podium_last_error();

  // Every sum is exact, and so only the output's rounding remains.
  const Numbers plain = product(left, right);
  for (std::int64_t i = 0; i < m; ++i) {
    for (std::int64_t j = 0; j < n; ++j)
      expected[i][j] = scalars[0][0] * plain[i][j] + scalars[1][0] * expected[i][j];
  }
  EXPECT_EQ(distance(c.numbers(), TestMatrix(storage, expected).numbers()), 0) << op_a << " " << op_b;
  EXPECT_EQ(a.numbers(), applied(op_a, left));
}

TEST_P(Library, MultipliesWithEveryTranspose) {
  for_each_storage(
      [](const Storage& storage) {
        for (podium_op op_a = PODIUM_NO_TRANS; op_a <= PODIUM_CONJ_TRANS; ++op_a) {
          for (podium_op op_b = PODIUM_NO_TRANS; op_b <= PODIUM_CONJ_TRANS; ++op_b) {
            expect_scaled_product(storage, op_a, op_b);
          }
        }
      },
      PODIUM_BF16);
}

TEST_P(Library, AnEmptySumOverwritesNanWithZero) {
  for_each_storage(
      [](const Storage& storage) {
        const TestMatrix c(storage, 2, 3);
        ASSERT_EQ(podium_gemm(storage.type, storage.order, PODIUM_NO_TRANS, PODIUM_NO_TRANS, 2, 3, 0, nullptr,
                              nullptr, 3, nullptr, 3, nullptr, c.data(), c.ld(), nullptr),
                  PODIUM_OK);
        EXPECT_EQ(c.numbers(), Numbers(2, std::vector<Number>(3)));
      },
      PODIUM_BF16);
}

TEST_P(Library, SquaresAMatrixInPlace) {
  const Storage storage{.memory = GetParam()};
  const Numbers numbers = random_numbers(storage.type, 70, 70, 1);
  const TestMatrix a(storage, numbers);
  ASSERT_EQ(multiply(storage, {70, 70, 70}, a, a, a), PODIUM_OK);
  EXPECT_EQ(a.numbers(), product(numbers, numbers));
}

TEST_P(Library, MixesHostAndOtherMemory) {
  const Storage storage{.memory = GetParam()};
  const TestMatrix a(storage, {{1, 2}});
  const TestMatrix c(storage, 1, 1);
  ASSERT_EQ(multiply(storage, {1, 1, 2}, a, TestMatrix({}, {{3}, {4}}), c), PODIUM_OK);
  EXPECT_EQ(c.numbers(), Numbers{{11}});
}

TEST_P(Library, SolvesAndLeavesTheMatrix) {
  for_each_storage([](const Storage& storage) {
    for (const auto& [n, sides] : {std::pair(1, 1), {7, 2}, {150, 1}, {66, 40}}) {
      Numbers matrix = random_numbers(storage.type, n, n, 1);
      for (int i = 0; i < n; ++i) matrix[i][n - 1 - i] += n + 1;  // Well conditioned, if rows are exchanged.
      const Numbers x = random_numbers(storage.type, n, sides, 2);
      const TestMatrix a(storage, matrix);
      const TestMatrix b(storage, product(matrix, x));
      ASSERT_EQ(solve(storage, n, sides, a, b), PODIUM_OK) << podium_last_error();
      EXPECT_LE(distance(b.numbers(), x), 32 * epsilon(storage.type)) << n;
      EXPECT_EQ(a.numbers(), matrix);
    }
  });
}

TEST_P(Library, SolvesIntoAnotherMatrix) {
  for_each_storage([](const Storage& storage) {
    const Numbers sides = {{2, 4}, {8, 4}};
    const TestMatrix a(storage, {{0, 2}, {4, 0}});
    const TestMatrix b(storage, sides);
    const TestMatrix x({storage.type, storage.order, storage.memory, 0}, 2, 2);
    ASSERT_EQ(podium_solve_into(storage.type, storage.order, 2, 2, a.data(), a.ld(), b.data(), b.ld(),
                                x.data(), x.ld(), nullptr),
              PODIUM_OK);
    EXPECT_EQ(x.numbers(), (Numbers{{2, 1}, {1, 2}}));
    EXPECT_EQ(b.numbers(), sides);
  });
}

TEST_P(Library, AFailedSolveSaysWhyAndLeavesTheRightHandSide) {
  for_each_storage([](const Storage& storage) {
    const double tiny = is_64_bit(storage.type) ? 0x1p-1000 : 0x1p-120;
    const Numbers sides = {{1}, {0x1p30}};
    const TestMatrix b(storage, sides);
    const auto expect_failure = [&](const Numbers& matrix, podium_status status, const char* message) {
      EXPECT_EQ(solve(storage, 2, 1, TestMatrix(storage, matrix), b), status);
      EXPECT_THAT(podium_last_error(), HasSubstr(message));
      EXPECT_EQ(b.numbers(), sides);
    };
    expect_failure({{1, 2}, {2, 4}}, PODIUM_SINGULAR, "column 2");
    expect_failure({{INFINITY, 0}, {0, 1}}, PODIUM_NOT_FINITE, "A holds");
    expect_failure({{1, 0}, {0, tiny}}, PODIUM_NOT_FINITE, "overflows");
    EXPECT_EQ(solve(storage, 2, 1, TestMatrix(storage, identity(2)), TestMatrix(storage, 2, 1)),
              PODIUM_NOT_FINITE);
    EXPECT_THAT(podium_last_error(), HasSubstr("B holds"));
  });
}

void expect_factors(const Storage& storage, Numbers matrix, podium_status status) {
  const std::size_t n = matrix.size();
  const TestMatrix a(storage, matrix);
  const Block pivots(std::vector<std::byte>(n * sizeof(std::int32_t)), storage.memory);
  ASSERT_EQ(podium_lu(storage.type, storage.order, n, a.data(), a.ld(),
                      static_cast<std::int32_t*>(pivots.data()), nullptr),
            status)
      << podium_last_error();
  std::vector<std::int32_t> rows(n);
  std::memcpy(rows.data(), pivots.content().data(), n * sizeof(std::int32_t));
  Numbers lower = identity(n);
  Numbers upper = a.numbers();
  for (std::size_t i = 0; i < n; ++i) {
    std::swap(matrix[i], matrix.at(rows[i]));
    for (std::size_t j = 0; j < i; ++j) std::swap(lower[i][j], upper[i][j]);
  }
  EXPECT_LE(distance(product(lower, upper), matrix), 4 * n * epsilon(storage.type));
  EXPECT_LE(distance(lower, identity(n)), 1.42);  // Pivots are chosen by |re| + |im|.
}

TEST_P(Library, FactorisesRegularAndSingularMatrices) {
  for_each_storage([](const Storage& storage) {
    Numbers matrix = random_numbers(storage.type, 67, 67, 1);
    expect_factors(storage, matrix, PODIUM_OK);
    for (auto& row : matrix) row[20] = 0;
    expect_factors(storage, matrix, PODIUM_SINGULAR);
    EXPECT_THAT(podium_last_error(), HasSubstr("column 21"));
  });
}

TEST_P(Library, DecomposesTallAndWideMatrices) {
  for_each_storage([](const Storage& storage) {
    for (const auto& [m, n] : {std::pair(1, 1), {3, 4}, {67, 18}}) {
      const Numbers matrix = random_numbers(storage.type, m, n, 1);
      const TestMatrix a(storage, matrix);
      const TestMatrix s(real_rows(storage), 1, std::min(m, n));
      const TestMatrix u(storage, m, m);
      const TestMatrix vh(storage, n, n);
      ASSERT_EQ(podium_svd(storage.type, storage.order, m, n, a.data(), a.ld(), s.data(), u.data(), u.ld(),
                           vh.data(), vh.ld(), nullptr),
                PODIUM_OK)
          << podium_last_error();
      expect_svd(storage.type, matrix, s.numbers()[0], u.numbers(), vh.numbers());
      EXPECT_EQ(a.numbers(), matrix);
    }
  });
}

TEST_P(Library, GivesThinFactorsOrNoneOfADeficientMatrix) {
  for_each_storage([](const Storage& storage) {
    for (const auto& [m, n] : {std::pair(1, 5), {4, 4}, {3, 70}, {67, 18}, {1100, 3}, {3, 1100}}) {
      Numbers matrix = random_numbers(storage.type, m, n, 1);
      for (auto& row : matrix) row[0] = row[1];
      matrix[0] = matrix[m - 1];
      const int k = std::min(m, n);
      const TestMatrix a(storage, matrix);
      const TestMatrix s(real_rows(storage), 1, k);
      const TestMatrix u(storage, m, k);
      const TestMatrix vh(storage, k, n);
      ASSERT_EQ(podium_svd_thin(storage.type, storage.order, m, n, a.data(), a.ld(), s.data(), u.data(),
                                u.ld(), vh.data(), vh.ld(), nullptr),
                PODIUM_OK)
          << podium_last_error();
      expect_svd(storage.type, matrix, s.numbers()[0], u.numbers(), vh.numbers());

      const TestMatrix alone(real_rows(storage), 1, k);
      ASSERT_EQ(podium_svd_values(storage.type, storage.order, m, n, a.data(), a.ld(), alone.data(), nullptr),
                PODIUM_OK);
      EXPECT_LE(distance(alone.numbers(), s.numbers()), 8 * (m + n) * epsilon(storage.type));
    }
  });
}

TEST_P(Library, GivesThinFactorsOfALongMatrix) {
  for_each_storage([](const Storage& storage) {
    const Numbers matrix = random_numbers(storage.type, 1100, 5, 1);
    const TestMatrix a(storage, matrix);
    const TestMatrix s(real_rows(storage), 1, 5);
    const TestMatrix u(storage, 1100, 5);
    const TestMatrix vh(storage, 5, 5);
    ASSERT_EQ(podium_svd_thin(storage.type, storage.order, 1100, 5, a.data(), a.ld(), s.data(), u.data(),
                              u.ld(), vh.data(), vh.ld(), nullptr),
              PODIUM_OK)
        << podium_last_error();
    expect_svd(storage.type, matrix, s.numbers()[0], u.numbers(), vh.numbers());
  });
}

TEST_P(Library, ThreadsGetTheirOwnAnswersAndErrors) {
  const Storage storage{.memory = GetParam()};
  std::vector<std::jthread> threads;
  for (int n = 30; n < 38; ++n) {
    threads.emplace_back([n, &storage] {
      Numbers matrix = random_numbers(storage.type, n, n, n);
      const Numbers square = product(matrix, matrix);
      const TestMatrix a(storage, matrix);
      for (auto& row : matrix) row[n - 1] = 0;
      for (int repeat = 0; repeat < 5; ++repeat) {
        const TestMatrix c(storage, n, n);
        EXPECT_EQ(multiply(storage, {n, n, n}, a, a, c), PODIUM_OK);
        EXPECT_STREQ(podium_last_error(), "");
        EXPECT_EQ(solve(storage, n, n, TestMatrix(storage, matrix), c), PODIUM_SINGULAR);
        EXPECT_EQ(c.numbers(), square);
        EXPECT_THAT(podium_last_error(), HasSubstr("column " + std::to_string(n)));
      }
    });
  }
}

}  // namespace
}  // namespace podium::library_test
