// Batches: where their members lie, and that each is judged alone.
#include <cblas.h>
#include <gmock/gmock.h>

#include <limits>

#include "reference/solve/arguments.hpp"
#include "tests/reference/spoiled_openblas.hpp"
#include "tests/reference/staged_task.hpp"

namespace podium {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum DType;
using enum Verdict;

Task systems(Index n, Index batch, const char* pattern = "uniform") {
  return {.problem = "solve", .dtype = f32, .shape = {n, 1}, .pattern = pattern, .batch = batch};
}

TEST(Batches, StackTheirMembersWithTheRowsPadding) {
  StagedTask staged({.problem = "gemm", .shape = {2, 3, 5}, .op = "nt", .padding = 4, .batch = 7});
  const Operands all = staged.inputs();
  const MatrixView<float> b = all.member(6, 7).view<float>(1);
  EXPECT_EQ(all[1].rows, 21);
  EXPECT_THAT((std::array{b.rows, b.cols, b.ld}), ElementsAre(3, 5, 9));
  EXPECT_EQ(b.data - all.view<float>(1).data, 6 * 3 * 9);
}

TEST(Batches, CountTheWorkOfAllMembers) {
  const Task task{.problem = "gemm", .shape = {2, 3, 5}, .op = "nn", .batch = 10};
  const Work work = total_work(find_problem("gemm"), task);
  EXPECT_EQ(work.flops, 600);
  EXPECT_EQ(work.bytes, 1240);
}

TEST(Batches, FailOnOneWrongElementOfAnyMember) {
  // So many that they are verified on several threads.
  constexpr Index batch = 3000;
  StagedTask staged({.problem = "gemm", .shape = {4, 4, 4}, .op = "nn", .batch = batch});
  staged.run("openblas");
  const std::unique_ptr<Verifier> verifier = staged.verifier();
  EXPECT_EQ(verifier->check(staged.results()).reason, "");
  for (const Index member : {Index{0}, batch / 2, batch - 1}) {
    float& element = staged.results().member(member, batch).view<float>(2)(3, 1);
    const float right = std::exchange(element, element + 1e-4F);
    EXPECT_THAT(verifier->check(staged.results()).reason,
                HasSubstr("1 of 3000 members fail; in member " + std::to_string(member) + ", C[3][1] is"));
    element = right;
  }
}

TEST(Batches, AreVerifiedWithoutQueueingForOpenblasThreads) {
  const int before = openblas_get_num_threads();
  openblas_set_num_threads(2);
  StagedTask staged({.problem = "gemm", .shape = {64, 64, 64}, .op = "nn", .batch = 8});
  staged.run("sequential");
  EXPECT_EQ(staged.judge().reason, "");
  EXPECT_EQ(threads_of_last_dgemm(), 1);
  EXPECT_EQ(openblas_get_num_threads(), 2);
  openblas_set_num_threads(before);
}

TEST(Batches, GiveASingularMemberItsOwnStatus) {
  for (const char* variant : {"sequential", "openblas"}) {
    StagedTask staged(systems(6, 5, "zero_last_column"));
    staged.run(variant);
    const std::span statuses(staged.results().view<std::int32_t>(2).data, 5);
    EXPECT_THAT(statuses, ElementsAre(0, 6, 0, 6, 0)) << variant;
    EXPECT_EQ(staged.judge().reason, "") << variant;
    statuses[2] = 6;
    EXPECT_THAT(staged.judge().reason, HasSubstr("in member 2, it reports a zero pivot"));
  }
}

/// The verdict on a batch whose last member has the matrix [1 1; 1 corner], and is given up as singular.
Verdict judge_giving_up(Index batch, float corner, bool by_status) {
  StagedTask staged(systems(2, batch));
  for (const Operands& operands : {staged.inputs(), staged.results()})
    std::ranges::copy(std::array{1.0F, 1.0F, 1.0F, corner},
                      operands.member(batch - 1, batch).view<float>(0).data);
  staged.run("openblas");
  const Solve<float> answer = solve_of<float>(staged.results().member(batch - 1, batch));
  *answer.info = by_status ? 2 : 0;
  answer.b(0, 0) = by_status ? 0 : std::numeric_limits<float>::infinity();
  return staged.judge().verdict;
}

TEST(Batches, ExcuseAZeroPivotOnlyWhereRoundingCouldMakeOne) {
  for (const bool by_status : {true, false}) {
    EXPECT_EQ(judge_giving_up(3, 1, by_status), passed);
    EXPECT_EQ(judge_giving_up(3, 1 + 0x1p-22F, by_status), passed);
    EXPECT_EQ(judge_giving_up(3, 1 + 0x1p-16F, by_status), wrong_answer);
    EXPECT_EQ(judge_giving_up(1, 1 + 0x1p-22F, by_status), wrong_answer);
  }
}

TEST(Batches, GiveEveryMemberItsOwnNumbersOfTheKindOfData) {
  StagedTask staged({.problem = "gemm", .shape = {2, 2, 2}, .op = "nn", .pattern = "triangular", .batch = 4});
  const MatrixView<float> a = staged.inputs().view<float>(0);
  for (Index member = 0; member < 4; ++member) {
    EXPECT_EQ(a(2 * member, 1), 0);
    EXPECT_NE(a(2 * member, 0), a((2 * member + 2) % 8, 0));
  }
}

}  // namespace
}  // namespace podium
