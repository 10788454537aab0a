// The user's files: suites, and matrices given with --input.
#include <gmock/gmock.h>

#include <set>

#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

using testing::HasSubstr;

const std::string podium_run = R"("$podium" run --budget 0 --seed 1 --out out )";

std::multiset<std::string> passed_rows(const Run& run) {
  std::multiset<std::string> rows;
  for (const Record& r : run.records) {
    if (r.verdict != Verdict::passed) continue;
    rows.insert(r.problem + " " + r.dtype + " " + r.shape + r.op + " " + r.mode + " " + r.variant);
  }
  return rows;
}

constexpr const char* own_suite = R"({
  // Comments are allowed.
  "benchmarks": [
    {"problem": "gemm", "dtype": ["f32", "f16"], "size": ["8x9x10:nt"], "variants": ["openblas"]},
    {"problem": "gemm", "size": "8x9x10", "op": "nt", "variants": ["sequential", "openblas"]},
    {"problem": "solve", "size": 12, "mode": ["cold", "host"], "variants": "sequential"}
  ]
})";

TEST(Suite, RunsEveryCombinationOnce) {
  Sandbox box;
  box.write("mine.json", own_suite);
  ASSERT_EQ(box.run(podium_run + "mine.json").status, 0) << box.errors_so_far();
  EXPECT_THAT(passed_rows(box.results()),
              testing::ElementsAre("gemm f16 8x9x10nt cold openblas", "gemm f32 8x9x10nt cold openblas",
                                   "gemm f32 8x9x10nt cold sequential", "solve f64 12 cold sequential",
                                   "solve f64 12 host sequential"));
}

TEST(Suite, OptionsReplaceItsListsAndDropProblemsThatLackTheType) {
  Sandbox box;
  box.write("mine.json", own_suite);
  ASSERT_EQ(box.run(podium_run + "mine.json --dtype bf16 --size 7 --op tt --variants sequential").status, 0);
  EXPECT_THAT(passed_rows(box.results()), testing::ElementsAre("gemm bf16 7x7x7tt cold sequential"));
}

TEST(Suite, IsReadAsWindowsSavesIt) {
  std::string utf16 = "\xff\xfe";
  for (const char c : std::string(R"({"benchmarks": [{"problem": "solve", "size": 5}]})") + "\r\n")
    utf16 += {c, '\0'};
  Sandbox box;
  box.write("mine.json", utf16);
  ASSERT_EQ(box.run(podium_run + "mine.json").status, 0) << box.errors_so_far();
  EXPECT_EQ(row(box.results(), "sequential").shape, "5");
}

TEST(Suite, ACopyOfEachBuiltInOneRuns) {
  for (const std::string name :
       {"quick", "full", "shapes", "vendors", "doubles", "library", "portable", "data", "llm", "batches"}) {
    Sandbox box;
    box.write("copy.json", box.run(R"("$podium" list )" + name).out);
    const Outcome outcome = box.run(podium_run + "copy.json --size 8 --mode cold --variants sequential" +
                                    (name == "batches" ? " --batch 2" : ""));
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(passed_rows(box.results()), Contains(HasSubstr(" 8x8"))) << name;
  }
}

TEST(Suite, AFaultyOneIsRefusedWithItsNameAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "not a suite in JSON"},
      {"{\n\"benchmarks\": [,]}", "line 2"},
      {std::string(100000, '[') + std::string(100000, ']'), "nested too deeply"},
      {"[]", "must be a JSON object"},
      {R"({"benchmarks": []})", "one or more"},
      {R"({"schema": 2, "benchmarks": [{"problem": "gemm"}]})", "'schema' is 2, and must be the number 1"},
      {R"({"benchmarks": [{"size": 8}]})", "benchmark 1: 'problem' must name one"},
      {R"({"benchmarks": [{"problem": "gem"}]})", "benchmark 1: unknown problem 'gem'"},
      {R"({"benchmarks": [{"problem": "gemm", "sizes": 8}]})", "unknown key 'sizes'; the keys are"},
      {R"({"benchmarks": [{"problem": "gemm", "size": 8, "size": 9}]})", "'size' stands twice"},
      {R"({"benchmarks": [{"problem": "gemm", "size": [[8, 8, 8]]}]})", "'size' must list names or numbers"},
      {R"({"benchmarks": [{"problem": "gemm", "size": -8}]})", "benchmark 1: bad size '-8'"},
      {R"({"benchmarks": [{"problem": "gemm"}, {"problem": "solve", "dtype": "f16"}]})",
       "benchmark 2: unknown solve type 'f16'"},
  };
  Sandbox box;
  for (const auto& [text, cause] : faults) {
    box.write("bad.json", text);
    const Outcome outcome = box.run(podium_run + "bad.json");
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("bad.json"), HasSubstr(cause)));
  }
}

class Input : public testing::Test {
 protected:
  Input() {
    box.write("A.mat", "3\n0 2 1\n1 1 1\n4 0 3\n");
    box.write("tall.mtx", "%%MatrixMarket matrix array real general\n3 2\n1\n2\n3\n4\n5\n6\n");
  }

  void expect_refusal(const std::string& arguments, int status, const std::string& message) {
    const Outcome outcome = box.run(podium_run + arguments);
    EXPECT_EQ(outcome.status, status) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(box.path() / "out/results.json"));
  }

  void expect_timed(const std::string& arguments, const std::string& dtype, const std::string& shape) {
    const Outcome outcome = box.run(podium_run + "--variants sequential,openblas " + arguments);
    ASSERT_EQ(outcome.status, 0) << outcome;
    for (const std::string variant : {"sequential", "openblas"}) {
      const Record record = row(box.results(), variant);
      EXPECT_EQ(record.verdict, Verdict::passed);
      EXPECT_EQ(record.dtype, dtype);
      EXPECT_EQ(record.shape, shape);
    }
  }

  Sandbox box;
};

TEST_F(Input, GivesTheShapeAndNamesTheRecord) {
  expect_timed("solve --input A.mat", "f64", "3");
  expect_timed("solve --input A.mat tall.mtx --dtype f32", "f32", "3x2");
  expect_timed("gemm --input tall.mtx --op tn", "f64", "2x2x3");
  expect_timed("gemm --input A.mat tall.mtx", "f64", "3x2x3");
  EXPECT_EQ(row(box.results(), "openblas").input, "A.mat tall.mtx");
}

TEST_F(Input, ComesThroughAPipe) {
  expect_timed("solve --input <(gzip -c A.mat | gunzip -c)", "f64", "3");
  expect_timed("gemm --input /dev/stdin < <(cat A.mat)", "f64", "3x3x3");
}

TEST_F(Input, IsWhatTheVariantsGet) {
  const Outcome outcome = box.run(R"("$impostors" run solve --input A.mat --variants no_pivoting --out out)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(row(box.results(), "no_pivoting").reason, "it reports a zero pivot in column 1");
}

TEST_F(Input, ThatDoesNotFitIsRefused) {
  box.write("large.mat", "2\n1 0\n1e6 1\n");
  box.write("complex.mtx", "%%MatrixMarket matrix array complex general\n1 1\n1 2\n");
  expect_refusal("solve --input tall.mtx", 2, "tall.mtx is 3x2, and solve needs a square matrix");
  expect_refusal("solve --input A.mat large.mat", 2, "A.mat has 3 rows, and large.mat has 2");
  expect_refusal("gemm --input tall.mtx", 2, "2 columns meet 3 rows");
  expect_refusal("gemm --input large.mat --dtype f16", 2, "row 2, column 1 is too large for f16");
  expect_refusal("gemm --input complex.mtx --dtype f64", 2, "use --dtype cf64");
  expect_refusal("quick --input A.mat", 2, "--input needs one problem");
}

TEST_F(Input, ThatIsSingularExitsWithOneAndNamesTheColumn) {
  box.write("twice.mat", "3\n1 2 0\n2 4 1\n4 8 3\n");
  expect_refusal("solve --input twice.mat", 1,
                 "twice.mat in f64: the matrix is singular: the pivot in column 2");
  box.write("nearly.mat", "2\n1 1\n1 1.0000000000000002\n");
  expect_refusal("solve --input nearly.mat", 1, "singular to working precision: the pivot in column 2");
}

TEST_F(Input, ThatIsOnlyBadlyScaledIsSolved) {
  box.write("scaled.mat", "2\n1e100 1e-100\n1e100 2e-100\n");
  expect_timed("solve --input scaled.mat", "f64", "2");
}

class PublicMatrices : public Input {
 protected:
  void SetUp() override {
    if (std::getenv("PODIUM_TEST_MATRICES") == nullptr) GTEST_SKIP() << "PODIUM_TEST_MATRICES is not set";
  }

  static std::string input(const std::string& name) { return R"( --input "$PODIUM_TEST_MATRICES"/)" + name; }
};

TEST_F(PublicMatrices, AreSolved) {
  expect_timed("solve" + input("west0067.mtx"), "f64", "67");
  expect_timed("solve" + input("bp__1400.mtx"), "f64", "822");
  expect_timed("solve --dtype f32" + input("pores_1.mtx"), "f32", "30");
  expect_timed("solve" + input("complex.mtx"), "cf64", "3");
}

TEST_F(PublicMatrices, AreMultiplied) {
  expect_timed("gemm --dtype f32" + input("west0067.mtx"), "f32", "67x67x67");
  expect_timed("gemm --op nt" + input("lp_afiro.mtx"), "f64", "27x27x51");
  expect_timed("gemm --dtype f16" + input("karate.mtx"), "f16", "34x34x34");
}

TEST_F(PublicMatrices, ThatCannotBeSolvedAreRefused) {
  expect_refusal("solve" + input("karate.mtx"), 1, "karate.mtx in f64: the matrix is singular");
  EXPECT_THAT(box.errors_so_far(), testing::ContainsRegex("the pivot in column [0-9]+ is"));
  expect_refusal("solve" + input("skew_fp64.mtx"), 2, "skew_fp64.mtx");
}

}  // namespace
}  // namespace podium::driver
