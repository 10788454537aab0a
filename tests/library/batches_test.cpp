// The C interface's batches.
#include <gmock/gmock.h>

#include <array>

#include "tests/library/every_memory.hpp"

namespace podium::library_test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

Numbers nans(std::size_t rows, std::size_t cols) { return {rows, std::vector<Number>(cols, NAN)}; }

/// The members as one matrix: below each other in row-major order, else side by side.
class TestStack {
 public:
  TestStack(const Storage& storage, const std::vector<Numbers>& members)
      : turn_(storage.order == PODIUM_ROW_MAJOR ? PODIUM_NO_TRANS : PODIUM_TRANS),
        lines_(std::ssize(applied(turn_, members[0]))),
        whole_(storage, joined(members)) {}

  [[nodiscard]] void* data() const { return whole_.data(); }
  [[nodiscard]] std::int64_t ld() const { return whole_.ld(); }
  [[nodiscard]] std::int64_t stride() const { return lines_ * ld(); }

  Numbers operator[](int member) const {
    const Numbers lines = applied(turn_, whole_.numbers());
    return applied(turn_, {lines.begin() + member * lines_, lines.begin() + (member + 1) * lines_});
  }

 private:
  [[nodiscard]] Numbers joined(const std::vector<Numbers>& members) const {
    Numbers lines;
    for (const Numbers& member : members)
      std::ranges::copy(applied(turn_, member), std::back_inserter(lines));
    return applied(turn_, lines);
  }

  podium_op turn_;
  std::int64_t lines_;
  TestMatrix whole_;
};

TEST_P(Library, MultipliesABatchByASharedFactor) {
  for_each_storage(
      [](const Storage& storage) {
        const Numbers shared = random_numbers(storage.type, 3, 5, 9);
        const TestStack a(storage,
                          {random_numbers(storage.type, 3, 2, 1), random_numbers(storage.type, 3, 2, 2),
                           random_numbers(storage.type, 3, 2, 3)});
        const TestMatrix b(storage, shared);
        const TestStack c(storage, std::vector(3, nans(2, 5)));
        ASSERT_EQ(podium_gemm_batched(storage.type, storage.order, PODIUM_CONJ_TRANS, PODIUM_NO_TRANS, 2, 5,
                                      3, nullptr, a.data(), a.ld(), a.stride(), b.data(), b.ld(), 0, nullptr,
                                      c.data(), c.ld(), c.stride(), 3, nullptr),
                  PODIUM_OK)
            << podium_last_error();
        for (int i = 0; i < 3; ++i) EXPECT_EQ(c[i], product(applied(PODIUM_CONJ_TRANS, a[i]), shared)) << i;
      },
      PODIUM_BF16);
}

TEST_P(Library, ASystemThatFailsSpoilsNoOtherOfItsBatch) {
  for_each_storage([](const Storage& storage) {
    const Numbers sides = {{2}, {8}};
    const TestStack a(storage,
                      {{{0, 2}, {4, 0}}, {{1, 2}, {2, 4}}, {{INFINITY, 0}, {0, 1}}, {{2, 0}, {0, 2}}});
    const TestStack b(storage, std::vector(4, sides));
    std::array<podium_status, 5> statuses = {-1, -1, -1, -1, -1};
    EXPECT_EQ(
        podium_solve_batched(storage.type, storage.order, 2, 1, a.data(), a.ld(), a.stride(), b.data(),
                             b.ld(), b.stride(), b.data(), b.ld(), b.stride(), 4, statuses.data(), nullptr),
        PODIUM_SINGULAR);
    EXPECT_THAT(podium_last_error(), StartsWith("member 1: A is singular"));
    EXPECT_THAT(statuses, ElementsAre(PODIUM_OK, PODIUM_SINGULAR, PODIUM_NOT_FINITE, PODIUM_OK, -1));
    EXPECT_THAT((std::array{b[0], b[1], b[2], b[3]}),
                ElementsAre(Numbers{{2}, {1}}, sides, sides, Numbers{{1}, {4}}));
  });
}

// Members that are more than their rows, and lie with gaps, are copied row by row.
TEST_P(Library, SolvesManySystemsWithOneMatrixAndLeavesTheGaps) {
  for_each_storage([](const Storage& storage) {
    const TestMatrix a(storage, {{0, 2}, {4, 0}});
    std::vector<Numbers> members(10);
    for (int i = 0; i < 10; ++i) members[i] = {{2.0 * i, 2}, {8, 4.0 * i}};
    const TestStack b(storage, members);
    ASSERT_EQ(podium_solve_batched(storage.type, storage.order, 2, 2, a.data(), a.ld(), 0, b.data(), b.ld(),
                                   2 * b.stride(), b.data(), b.ld(), 2 * b.stride(), 5, nullptr, nullptr),
              PODIUM_OK)
        << podium_last_error();
    for (int i = 0; i < 10; ++i)
      EXPECT_EQ(b[i], (i % 2 == 0 ? Numbers{{2, 1.0 * i}, {1.0 * i, 1}} : members[i])) << i;
  });
}

TEST_P(Library, DecomposesABatchAroundAMatrixWithNan) {
  for_each_storage([](const Storage& storage) {
    const TestStack a(
        storage, {random_numbers(storage.type, 7, 3, 1), nans(7, 3), random_numbers(storage.type, 7, 3, 2)});
    for (const auto& [vectors, columns] : {std::pair(PODIUM_VECTORS_FULL, 7), {PODIUM_VECTORS_THIN, 3}}) {
      const TestMatrix s(real_rows(storage), 3, 3);
      const TestStack u(storage, std::vector(3, nans(7, columns)));
      const TestStack vh(storage, std::vector(3, nans(3, 3)));
      std::array<podium_status, 3> statuses = {-1, -1, -1};
      EXPECT_EQ(podium_svd_batched(storage.type, storage.order, vectors, 7, 3, a.data(), a.ld(), a.stride(),
                                   s.data(), s.ld(), u.data(), u.ld(), u.stride(), vh.data(), vh.ld(),
                                   vh.stride(), 3, statuses.data(), nullptr),
                PODIUM_NOT_FINITE);
      EXPECT_THAT(statuses, ElementsAre(PODIUM_OK, PODIUM_NOT_FINITE, PODIUM_OK));
      for (const int i : {0, 2}) expect_svd(storage.type, a[i], s.numbers()[i], u[i], vh[i]);
    }
  });
}

}  // namespace
}  // namespace podium::library_test
