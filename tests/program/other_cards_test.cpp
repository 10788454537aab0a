// The program on a card unlike the one that it was tuned on: that of mock_card.cpp.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

using testing::HasSubstr;

class OtherCard : public testing::Test {
 protected:
  Outcome run(const std::string& arguments) {
    return box.run(
        R"(env CUDA_VISIBLE_DEVICES="$PWD/lock" PODIUM_CACHE_DIR=cache "$PODIUM_MOCK_CARD" run --budget 0 --out out )" +
        arguments);
  }

  Sandbox box;
};

TEST_F(OtherCard, SubmissionsTakeTurnsWithTheBuiltInsOnAnExclusiveCard) {
  box.write("add.cu",
            R"(extern "C" void add_f32(const float* a, const float* b, float* c, long m, long n, long ld) {
      for (long i = 0; i < m; ++i)
        for (long j = 0; j < n; ++j) c[i * ld + j] = a[i * ld + j] + b[i * ld + j];
    })");
  const Outcome outcome =
      run("add --size 16,32 --variants ready,sequential --no-sandbox --max-flops 100 --with one=add.cu "
          "two=add.cu");
  ASSERT_EQ(outcome.status, 0) << outcome;
  const podium::Run results = box.results();
  EXPECT_THAT(results.warnings, testing::Contains(HasSubstr("nvidia-smi -c DEFAULT")));
  ASSERT_EQ(results.records.size(), 8);
  for (const Record& record : results.records) {
    EXPECT_TRUE(record.median_s) << record.variant << outcome;
    EXPECT_EQ(record.heat, record.variant == "one" ? 2 : record.variant == "two" ? 3 : 1) << record.variant;
  }
}

TEST_F(OtherCard, PointsThatShareAProcessKeepTheirOwnStatics) {
  box.write("add.cu", R"(#include <cstdio>
    inline int& owner() { static int point = POINT; return point; }
    extern "C" void add_f32(const float* a, const float* b, float* c, long m, long n, long ld) {
      if (owner() != POINT) std::fopen(MARK, "w");
      for (long i = 0; i < m; ++i)
        for (long j = 0; j < n; ++j) c[i * ld + j] = a[i * ld + j] + b[i * ld + j];
    })");
  const Outcome outcome =
      run(R"(add --size 16 --variants sequential --no-sandbox --max-flops 100 --with add.cu )"
          R"(--tune --define POINT=1,2 "-DMARK=\"$PWD/mixed\"")");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("2 screened"));
  EXPECT_NE(box.run("ls mixed").status, 0);
}

TEST_F(OtherCard, CompilingPtxIsOffTheTimeLimit) {
  const Outcome outcome = run("add --size 16 --variants from_ptx --time-limit 0.5");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_GE(row(box.results(), "from_ptx").samples_s.size(), 15);  // A slow variant gets 5.
}

TEST_F(OtherCard, ASuiteLeavesOutWhatDoesNotFitTheCard) {
  box.write("suite.json",
            R"({"benchmarks": [{"problem": "add", "size": [20000, 16], "variants": "ready"}]})");
  const Outcome outcome = run("suite.json");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, testing::ContainsRegex("Skipped: add f32 20000x20000 needs .* of GPU memory"));
  EXPECT_EQ(row(box.results(), "ready").verdict, Verdict::passed);
}

TEST_F(OtherCard, ASubmissionOnItTakesABatch) {
  box.write("many.cu",
            R"(extern "C" void gemm_batched_f32(const float* a, const float* b, float* c, long m, long n,
                                     long k, long lda, long ldb, long ldc, long batch) {
      for (long i = 0; i < batch * m; ++i)
        for (long j = 0; j < n; ++j) {
          c[i * ldc + j] = 0;
          for (long p = 0; p < k; ++p) c[i * ldc + j] += a[i * lda + p] * b[(i / m * k + p) * ldb + j];
        }
    })");
  const Outcome outcome = run(
      "gemm --size 6 --batch 9 --data relu --variants openblas --no-sandbox --max-flops 100 --with many.cu");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_TRUE(row(box.results(), "many").median_s) << outcome;
}

TEST_F(OtherCard, ABuiltInVariantMayDeclineBatchesAndFewerVectors) {
  const Outcome outcome = run("svd --size 9x4 --batch 1,2 --vectors thin --variants openblas,gram");
  ASSERT_EQ(outcome.status, 0) << outcome;
  std::vector<std::string> reasons;
  for (const Record& record : box.results().records) {
    EXPECT_EQ(record.verdict, record.variant == "gram" ? Verdict::unsupported : Verdict::passed);
    if (record.variant == "gram") reasons.push_back(record.reason);
  }
  EXPECT_THAT(reasons, testing::ElementsAre("gives only full vectors", "takes no batches"));
}

}  // namespace
}  // namespace podium::driver
