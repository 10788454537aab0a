// The problem blocksquare: its meaning, its generator, its verifier, and the order in which the card works.
#include <gmock/gmock.h>

#include <cmath>

#include "harness/base/error.hpp"
#include "kernels/blocksquare/schedule.hpp"
#include "reference/blocksquare/sweep.hpp"
#include "tests/reference/staged_task.hpp"

namespace podium {
namespace {

using testing::HasSubstr;

Task task_of(const Shape& shape) { return timed_task(find_problem("blocksquare"), DType::f64, shape); }

BlockSquare answer_of(StagedTask& staged, const Shape& shape) {
  return blocksquare_of(task_of(shape), staged.results());
}

void square_once(MatrixView<double> block) { sweep_with_blas({block, {block.rows, block.rows, 0}, 1}); }

const std::vector<Shape> shapes = {{9, 3, 0, 2},   {10, 3, 1, 3},  {12, 4, 3, 2},
                                   {40, 12, 8, 3}, {64, 16, 8, 3}, {30, 16, 1, 5}};

TEST(BlockSquare, MatchesAWorkedExample) {
  for (const char* variant : {"sequential", "openblas"}) {
    StagedTask staged(task_of({3, 2, 1, 1}));
    const MatrixView<double> a = staged.results().view<double>(0);
    for (int i = 0; i < 9; ++i) a.data[i] = i + 1;
    staged.run(variant);
    // [1 2; 4 5] becomes [0.9 1.2; 2.4 3.3], and then [3.3 6; 8 9] becomes [5.889 7.38; 9.84 12.9].
    EXPECT_THAT(std::vector(a.data, a.data + 9),
                testing::Pointwise(testing::DoubleNear(1e-13),
                                   std::vector<double>{0.9, 1.2, 3, 2.4, 5.889, 7.38, 7, 9.84, 12.9}));
  }
}

TEST(BlockSquare, RefusesImpossibleSizes) {
  const Problem& problem = find_problem("blocksquare");
  EXPECT_EQ(parse_size(problem, "8192"), (Shape{8192, 1024, 128, 4}));
  EXPECT_EQ(parse_size(problem, "8x4x0x1"), (Shape{8, 4, 0, 1}));
  for (const char* size : {"8x4x4x1", "8x9x0x1", "8x0x0x1", "8x4x1x0", "0", "8x4"})
    EXPECT_THROW(parse_size(problem, size), UsageError) << size;
}

TEST(BlockSquare, TheGeneratorLowersEntriesOnlyWhereTheyWouldOverflow) {
  const auto share_of_usual = [](const Shape& shape) {
    StagedTask staged(task_of(shape));
    const double largest = largest_magnitude(staged.inputs().view<double>(0));
    staged.run("sequential");
    EXPECT_TRUE(std::isfinite(largest_magnitude(staged.results().view<double>(0))));
    return largest / (9 * std::sqrt(3.0 / static_cast<double>(shape[1])));
  };
  EXPECT_NEAR(share_of_usual({128, 64, 8, 4}), 0.995, 0.005);
  EXPECT_LE(share_of_usual({64, 2, 0, 12}), 0.9);
}

TEST(BlockSquare, AnHonestAnswerPassesEvenWhereErrorsGrow) {
  for (const Shape& shape :
       {Shape{100, 33, 2, 4}, {200, 2, 1, 6}, {200, 3, 2, 3}, {60, 30, 0, 11}, {40, 8, 2, 40}}) {
    StagedTask staged(task_of(shape));
    staged.run("sequential");
    EXPECT_EQ(staged.judge().reason, "");
  }
}

TEST(BlockSquare, WrongAnswersFail) {
  const Shape shape = {100, 32, 4, 3};
  const auto reason_after = [&](const std::function<void(const BlockSquare&)>& work) {
    StagedTask staged(task_of(shape));
    work(answer_of(staged, shape));
    const Finding finding = staged.judge();
    EXPECT_EQ(finding.verdict, Verdict::wrong_answer);
    return finding.reason;
  };
  const auto spoiling = [&](Index i, Index j, double factor) {
    return reason_after([=](const BlockSquare& task) {
      sweep_with_blas(task);
      task.a(i, j) *= factor;
    });
  };
  EXPECT_THAT(reason_after([](const BlockSquare&) {}), HasSubstr("in block 1 of 3"));
  EXPECT_THAT(
      reason_after([](const BlockSquare& task) { sweep_with_blas({task.a, task.blocks, task.sweeps - 1}); }),
      HasSubstr("in block 1"));
  EXPECT_THAT(reason_after([](const BlockSquare& task) {
                for (Index b = 0; b < task.blocks.count(); ++b)
                  sweep_with_blas({task.blocks.block(task.a, b), {32, 32, 0}, task.sweeps});
              }),
              HasSubstr("in block 1"));
  EXPECT_THAT(reason_after([](const BlockSquare& task) {
                sweep_with_blas(task, [](Index, MatrixView<const double>, MatrixView<double> block) {
                  for (Index i = 0; i < block.rows * block.cols; ++i)
                    block(i / 32, i % 32) = static_cast<float>(block(i / 32, i % 32));
                  return true;
                });
              }),
              HasSubstr("in block 1"));
  EXPECT_THAT(spoiling(87, 87, 1 + 1e-5), HasSubstr("in block 3 of 3, A[87][87]"));
  EXPECT_THAT(spoiling(30, 29, NAN), HasSubstr("in block 2 of 3, A[30][29] is nan"));
  EXPECT_THAT(spoiling(0, 32, 1 + 1e-15), HasSubstr("changed A[0][32], which lies in no block"));
  EXPECT_THAT(spoiling(32, 27, -1), HasSubstr("changed A[32][27]"));
  EXPECT_THAT(spoiling(99, 99, 2), HasSubstr("changed A[99][99]"));
}

TEST(BlockSquare, ASmallBlockIsJudgedByItsOwnSize) {
  const Shape shape = {32, 16, 0, 2};
  StagedTask staged(task_of(shape));
  for (const Operands& operands : {staged.inputs(), staged.results()}) {
    for (Index i = 0; i < 256; ++i) operands.view<double>(0)(16 + i / 16, 16 + i % 16) *= 1e-20;
  }
  staged.run("sequential");
  EXPECT_EQ(staged.judge().reason, "");
  staged.results().view<double>(0)(20, 21) = 0;
  EXPECT_THAT(staged.judge().reason, HasSubstr("in block 2 of 2"));
}

TEST(Schedule, TheWavefrontHasTheResultOfSweepAfterSweep) {
  for (const Shape& shape : shapes) {
    StagedTask staged(task_of(shape));
    const BlockSquare task = answer_of(staged, shape);
    in_wavefront_order(task.blocks, task.sweeps,
                       [&](Index block, Index /*sweep*/) { square_once(task.blocks.block(task.a, block)); });
    EXPECT_EQ(staged.judge().reason, "") << shape[0];
  }
}

TEST(Schedule, TheStripsCarryJustTheBand) {
  for (const Shape& shape : shapes) {
    StagedTask staged(task_of(shape));
    const BlockSquare task = answer_of(staged, shape);
    std::vector<double> storage(task.blocks.band_elements(), NAN);
    const MatrixView<double> band = task.blocks.band(storage.data());
    const std::vector<Strip> strips = cut_into_strips(task.blocks, 40);
    Index moved = 0;
    for (const Strip& strip : strips) {
      EXPECT_TRUE(strip.rows == 1 || strip.rows * strip.cols <= 40);
      copy_matrix(strip.of(band), strip.of(task.a));
      moved += strip.rows * strip.cols;
    }
    sweep_with_blas({band, task.blocks, task.sweeps});
    for (const Strip& strip : strips) copy_matrix(strip.of(task.a), strip.of(band));
    EXPECT_EQ(staged.judge().reason, "") << shape[0];
    EXPECT_EQ(moved,
              task.blocks.count() * shape[1] * shape[1] - (task.blocks.count() - 1) * shape[2] * shape[2]);
  }
}

}  // namespace
}  // namespace podium
