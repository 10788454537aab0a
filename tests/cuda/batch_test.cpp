// Batches whose members are larger, or more, than those of `podium check`.
#include <gmock/gmock.h>

#include "tests/cuda/on_card.hpp"

namespace podium {
namespace {

using testing::HasSubstr;
using enum DType;

class BatchOnCard : public OnCard {
 protected:
  void expect_best(const Task& task, const std::string& route) {
    SCOPED_TRACE(std::string(name_of(task.dtype)) + " " + describe(find_problem(task.problem), task));
    load(task);
    const Plan plan = plan_of("best");
    EXPECT_THAT(run(plan).name, HasSubstr(route));
    EXPECT_EQ(judge().reason, "");
    EXPECT_EQ(runs_that_differ(plan, 1), 0);
  }
};

TEST_F(BatchOnCard, ProductsOfEverySize) {
  const auto products = [](DType dtype, const Shape& shape, Index batch, const char* op = "nn") {
    return Task{.problem = "gemm", .dtype = dtype, .shape = shape, .op = op, .batch = batch};
  };
  for (const DType dtype : find_problem("gemm").info.types) {
    expect_best(products(dtype, {7, 5, 6}, 70001, "tn"), "teams");
    for (const char* op : {"nn", "nt", "tn", "tt"})
      expect_best(products(dtype, {9, 13, 11}, 5003, op), dtype == cf64 ? "teams" : "flat");
    expect_best(products(dtype, {200, 136, 264}, 40, "nt"), "");
  }
  expect_best(products(f32, {2048, 2048, 2048}, 2), "member by member");
}

TEST_F(BatchOnCard, ABlockOfTheFusedSplitTakesManyTilesOfAnyData) {
  for (const char* pattern : {"uniform", "softmax", "triangular", "non_finite"}) {
    load({.problem = "gemm",
          .dtype = f32,
          .shape = {259, 130, 131},
          .op = "nn",
          .pattern = pattern,
          .batch = 70});
    run(plan_of("split_f16"));
    EXPECT_EQ(judge().reason, "") << pattern;
  }
}

TEST_F(BatchOnCard, SystemsOfEverySize) {
  for (const DType dtype : find_problem("solve").info.types) {
    const auto systems = [dtype](Index n, Index sides, Index batch) {
      return Task{.problem = "solve", .dtype = dtype, .shape = {n, sides}, .batch = batch};
    };
    expect_best(systems(13, 2, 20001), "lanes");
    expect_best(systems(230, 70, 3), "a block");
    expect_best(systems(321, 1, 3), "a block");
    expect_best(systems(1100, 1, 10), "member by member");
  }
  expect_best({.problem = "solve", .dtype = f32, .shape = {610, 1}, .batch = 6}, "a block");
}

TEST_F(BatchOnCard, SvdsOfEverySize) {
  for (const DType dtype : find_problem("svd").info.types) {
    for (const Vectors vectors : {Vectors::full, Vectors::thin, Vectors::none}) {
      expect_best({.problem = "svd", .dtype = dtype, .shape = {21, 12}, .batch = 3001, .vectors = vectors},
                  "threads a member");
      expect_best({.problem = "svd", .dtype = dtype, .shape = {190, 210}, .batch = 10, .vectors = vectors},
                  "member by member");
    }
  }
}

}  // namespace
}  // namespace podium
