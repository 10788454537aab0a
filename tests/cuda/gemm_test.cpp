// What `podium check` does not look at in the GEMM kernels: repeatability, workspace, and the guard's
// decisions.
#include <gmock/gmock.h>

#include <random>

#include "harness/device/card.hpp"
#include "kernels/gemm/dmma/tiling.hpp"
#include "kernels/gemm/mma/tiling.hpp"
#include "kernels/gemm/split_k.hpp"
#include "kernels/gemm/wgmma/tiling.hpp"
#include "tests/cuda/on_card.hpp"

namespace podium {
namespace {

using GemmOnCard = OnCard;

constexpr RatedCard h100{
    {.arch = 90, .multiprocessors = 132, .shared_bytes = 227 * 1024}, 128, 128, 1024, 2048, 1690};

Task gemm_task(DType dtype, const Shape& shape, const std::string& op = "nn") {
  return {.problem = "gemm", .dtype = dtype, .shape = shape, .op = op};
}

/// Extents from 1 to 2^bits, as likely in each octave.
Index random_extent(std::mt19937& random, int bits) {
  return static_cast<Index>(std::exp2(std::uniform_real_distribution<double>(0, bits)(random)));
}

TEST_F(GemmOnCard, BestRepeatsItsResultBitForBit) {
  for (const DType dtype : find_problem("gemm").info.types) {
    for (const Shape& shape : {Shape{2304, 2048, 256}, Shape{96, 80, 20000}, Shape{1001, 999, 515},
                               Shape{16, 4096, 4096}, Shape{1, 40, 70000}}) {
      Task task = gemm_task(dtype, shape);
      task.beta = {1, 0};
      load(task);
      EXPECT_EQ(runs_that_differ(plan_of("best"), 3), 0) << name_of(dtype) << " with m = " << shape[0];
    }
  }
}

TEST_F(GemmOnCard, BestKeepsToItsWorkspaceLimit) {
  std::mt19937 random(1);
  const Problem& problem = find_problem("gemm");
  for (int draw = 0; draw < 700; ++draw) {
    const Shape shape = {random_extent(random, 9), random_extent(random, 9), random_extent(random, 13)};
    const Task task =
        gemm_task(problem.info.types.at(draw % 7), shape, std::array{"nn", "nt", "tn", "tt"}.at(draw % 4));
    load(task);
    const Plan plan = plan_of("best");
    const double operands = plan.route.name.starts_with("ozaki") ? 2.5 : 2;
    EXPECT_LT(static_cast<double>(plan.workspace_bytes), operands * problem.work(task).bytes)
        << "draw " << draw;
  }
}

TEST_F(GemmOnCard, TheGuardTakesOrdinaryInputAndRejectsTheRest) {
  const std::map<std::string, bool> emulates = {
      {"uniform", true},     {"gaussian", true},         {"graded", true}, {"signs", true},
      {"positive", true},    {"zero_lines", true},       {"ramp", false},  {"hidden_outlier", false},
      {"non_finite", false}, {"subnormal_inputs", false}};
  for (const DType dtype : {DType::f32, DType::cf32}) {
    for (const auto& [pattern, expected] : emulates) {
      Task task = gemm_task(dtype, {520, 512, 1025});
      task.pattern = pattern;
      load(task);
      EXPECT_EQ(run(plan_of("split_f16")).products == 3, expected) << name_of(dtype) << " " << pattern;
    }
  }
}

TEST_F(GemmOnCard, TheMeasuredRatesAreOfTheRightOrder) {
  const RatedCard& rated = rated_card();
  EXPECT_THAT(rated.f32, testing::AnyOf(64, 128));
  EXPECT_EQ(rated.f64 >= rated.f32 / 4, rated.fast_f64);
  EXPECT_LE(rated.f16, 16 * rated.f32);
  if (rated.arch >= 80) {
    EXPECT_GE(rated.f16, 2 * rated.f32);
  }
  EXPECT_GT(rated.int8, 0);
  EXPECT_LT(rated.bytes, 64 * rated.multiprocessors);
}

TEST(TileOrder, VisitsEveryTileOfEveryPartOnce) {
  for (const int rows : {1, 7, 8, 9, 17}) {
    for (const int cols : {1, 5}) {
      const TileOrder order(rows, cols, 3);
      std::vector<int> visits(3 * rows * cols);
      for (int index = 0; index < order.count; ++index) {
        const TilePosition tile = order.at(index);
        ASSERT_TRUE(tile.row < rows && tile.col < cols);
        ++visits.at((tile.part * rows + tile.row) * cols + tile.col);
      }
      EXPECT_EQ(visits, std::vector<int>(3 * rows * cols, 1));
    }
  }
}

TEST(WgmmaTiling, GivesEveryPartOfKAStepAndKeepsToItsMemory) {
  std::mt19937 random(2);
  for (int draw = 0; draw < 2000; ++draw) {
    const WgmmaWork work{.x_lines = random_extent(random, 14),
                         .y_lines = random_extent(random, 14),
                         .steps = random_extent(random, 12),
                         .result_bytes = 2,
                         .split_f16 = draw % 2 == 0,
                         .workspace_limit_bytes = static_cast<double>(random_extent(random, 30))};
    const WgmmaTiling tiling = choose_wgmma_tiling(work, h100);
    Workspace needed;
    PartialSums<float>(work.x_lines, work.y_lines, tiling.stored_parts(), needed);
    ASSERT_LT((tiling.parts - 1) * ceil_div(work.steps, tiling.parts), work.steps);
    ASSERT_LT(static_cast<double>(needed.used_bytes()), work.workspace_limit_bytes);
    ASSERT_TRUE(!work.split_f16 || tiling.tile < split_f16_tiles);
  }
}

TEST(WgmmaTiling, SplitsKOnlyWhenTilesAreFew) {
  const auto parts = [](Index lines) {
    return choose_wgmma_tiling({lines, lines, 512, 2, false, false, 1e9}, h100).parts;
  };
  EXPECT_GT(parts(128), 8);
  EXPECT_EQ(parts(8192), 1);
}

TEST(WgmmaTiling, AddsTwoPartsInAClusterForFewRows) {
  EXPECT_TRUE(choose_wgmma_tiling({16, 4096, 64, 2, false, false, 1e9}, h100).gathers);
}

TEST(MmaTiling, GivesEveryPartOfKAStepAndKeepsToItsMemory) {
  const RatedCard a100{
      {.arch = 80, .multiprocessors = 108, .shared_bytes = 163 * 1024}, 64, 64, 1024, 2048, 1100};
  std::mt19937 random(4);
  int cut = 0;
  for (int draw = 0; draw < 2000; ++draw) {
    const MmaWork work{random_extent(random, 14), random_extent(random, 14), random_extent(random, 12),
                       1.0 / 16, static_cast<double>(random_extent(random, 30))};
    const MmaTiling tiling = choose_mma_tiling(work, a100);
    Workspace needed;
    PartialSums<float>(work.m, work.n, tiling.parts, needed);
    ASSERT_LT((tiling.parts - 1) * ceil_div(work.steps, tiling.parts), work.steps);
    ASSERT_LT(static_cast<double>(needed.used_bytes()), work.workspace_limit_bytes);
    cut += tiling.parts > 1 ? 1 : 0;
  }
  EXPECT_GT(cut, 100);
}

TEST(MmaTiling, FitsTheSharedMemoryOfEveryCard) {
  for (const auto& [arch, kib] : {std::pair{75, 64U}, {80, 163U}, {86, 99U}, {100, 227U}}) {
    const Card card{.arch = arch, .shared_bytes = std::size_t{kib} * 1024};
    for (const MmaTile& tile : {mma_tiles[0], mma_tiles[1], split_mma_tile})
      EXPECT_LE(tile.blocks * tile.stages(card) * tile.stage_bytes(), kib * 1024) << arch;
  }
}

TEST(DmmaTiling, FitsTheSharedMemoryOfAConsumerCard) {
  const RatedCard consumer{
      {.arch = 86, .multiprocessors = 28, .shared_bytes = 99 * 1024}, 128, 2, 256, 1024, 200};
  std::mt19937 random(3);
  for (int draw = 0; draw < 500; ++draw) {
    const Index m = random_extent(random, 13);
    const Index n = random_extent(random, 13);
    const Index k = random_extent(random, 15);
    const auto gemm =
        make_gemm<double>({nullptr, m, k, k}, Op::none, {nullptr, k, n, n}, Op::none, {nullptr, m, n, n});
    const DmmaTiling tiling = choose_dmma_tiling(gemm, consumer, 2 * operand_bytes(gemm));
    ASSERT_LE(dmma_tiles<double>().at(tiling.tile).shared_bytes(sizeof(double)), consumer.shared_bytes);
  }
}

}  // namespace
}  // namespace podium
