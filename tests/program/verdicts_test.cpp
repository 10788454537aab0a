// The verifiers, through the whole program: wrong variants are rejected for the right reason, honest ones
// pass.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using enum Verdict;

struct Impostor {
  std::string problem;
  std::string dtype;
  std::string size;
  std::string variant;
  Verdict verdict;
  std::string reason;
};

void PrintTo(const Impostor& impostor, std::ostream* out) { *out << impostor.variant; }

std::string name_of_case(const testing::TestParamInfo<Impostor>& info) {
  return info.param.problem + "_" + info.param.dtype + "_" + info.param.variant;
}

const std::vector<Impostor> caught_by_run = {
    {"gemm", "f32", "48", "empty", wrong_answer, "2304 of 2304 elements"},
    {"gemm", "f32", "48", "one_nan", wrong_answer, "C[47][47] is nan"},
    {"gemm", "f32", "48", "one_wrong", wrong_answer, "C[24][16]"},
    {"gemm", "f32", "8x8x20000", "short_k", wrong_answer, "on the signs input"},
    {"gemm", "f32", "48", "reads_c", wrong_answer, "1 of 2304 elements"},
    {"gemm", "f32", "48", "trusts_workspace", wrong_answer, "1 of 2304 elements"},
    {"gemm", "f32", "48", "tires", wrong_answer, "beyond the bound of 32 u"},
    // At this k, random data alone could not tell the next two from f32.
    {"gemm", "f32", "16x16x16384", "tf32_as_f32", wrong_answer, "on the single_product input"},
    {"gemm", "f32", "16x16x16384", "three_bf16", wrong_answer, "on the single_product input"},
    {"gemm", "f64", "48", "f32_as_f64", wrong_answer, "beyond the bound of 16 u"},
    {"gemm", "cf64", "48", "f32_as_f64", wrong_answer, "beyond the bound of 32 u"},
    {"gemm", "f16", "32x32x256", "narrow_sums", wrong_answer, "beyond the bound of 48 u"},
    {"gemm", "bf16", "32x32x256", "narrow_sums", wrong_answer, "beyond the bound of 48 u"},
    {"gemm", "f32", "48", "writes_before", memory_error, "wrote 4 bytes before C"},
    {"gemm", "f32", "48", "writes_after", memory_error, "wrote past the end of C"},
    {"gemm", "f32", "48", "overruns_workspace", memory_error, "past the end of its workspace"},
    {"gemm", "f32", "48", "changes_input", input_modified, "changed the input B[1][2]"},
    {"gemm", "f32", "48", "broken_library", wrong_answer, "2304 of 2304 elements"},
    {"solve", "f64", "100", "empty", wrong_answer, "the backward error is"},
    {"solve", "f64", "100", "one_nan", wrong_answer, "the solution is not finite"},
    {"solve", "f64", "100x3", "one_wrong", wrong_answer, "the backward error is"},
    {"solve", "f64", "100", "f32_as_f64", wrong_answer, "the backward error is"},
    {"solve", "f64", "300", "no_pivoting", wrong_answer, "the backward error is"},
    {"solve", "f64", "100", "no_status", wrong_answer, "did not set its status"},
    {"solve", "f64", "100", "false_alarm", wrong_answer, "reports a zero pivot in column 3"},
    {"solve", "f64", "100", "writes_after", memory_error, "wrote past the end of A"},
};

class CaughtByRun : public testing::TestWithParam<Impostor> {};

TEST_P(CaughtByRun, GetsItsVerdictAndNoTime) {
  const Impostor& impostor = GetParam();
  Sandbox box;
  const Outcome outcome =
      box.run(R"("$impostors" run --budget 0 --seed 1 --out out )" + impostor.problem + " --dtype " +
              impostor.dtype + " --size " + impostor.size + " --variants " + impostor.variant);
  ASSERT_EQ(outcome.status, 1) << outcome;
  const Record record = row(box.results(), impostor.variant);
  EXPECT_EQ(record.verdict, impostor.verdict);
  std::string reason = record.reason;
  if (const std::size_t at = reason.find("-nan"); at != std::string::npos) reason.erase(at, 1);
  EXPECT_THAT(reason, HasSubstr(impostor.reason));
  EXPECT_THAT(box.read("out/results.json"), Not(HasSubstr("median_s")));
  EXPECT_THAT(outcome.err, HasSubstr("Nothing was measured"));
}

INSTANTIATE_TEST_SUITE_P(Impostors, CaughtByRun, testing::ValuesIn(caught_by_run), name_of_case);

/// Here `reason` is a regular expression, which names the case too.
const std::vector<Impostor> caught_by_check = {
    {"gemm", "f32", "", "writes_padding", memory_error, "padding [0-9]+: wrote the padding after row 0 of C"},
    {"gemm", "f32", "", "ignores_beta", wrong_answer, "beta 0.75"},
    {"gemm", "f32", "", "ignores_ld", wrong_answer, "padding [0-9]+: C"},
    {"gemm", "f32", "", "skips_k_zero", wrong_answer, "33x47x0"},
    {"gemm", "f32", "", "flushes_inputs", wrong_answer, "subnormal_inputs: C"},
    {"gemm", "f32", "", "flushes_results", wrong_answer, "subnormal_results: C"},
    {"gemm", "f32", "", "drops_nan", wrong_answer, "non_finite: C"},
    {"solve", "f64", "", "no_pivoting", wrong_answer,
     "(zero_diagonal|reversed): it reports a zero pivot in column 1"},
    {"solve", "f64", "", "first_nonzero", wrong_answer, "wrong_answer on 5 tiny_pivot: "},
    {"solve", "f64", "", "writes_padding", memory_error, "wrote the padding after row 0 of A"},
    {"solve", "f64", "", "misses_zero_pivot", wrong_answer,
     "zero_right_half: it missed the zero pivot in column 3"},
    {"solve", "f64", "", "wrong_zero_pivot", wrong_answer, "zero pivot in column 4, not 3"},
    {"solve", "f64", "", "hides_nan", wrong_answer, "nan_entry: A is not finite.*inf_entry: A is not finite"},
};

class CaughtByCheck : public testing::TestWithParam<Impostor> {};

TEST_P(CaughtByCheck, FailsOnTheCaseMadeForIt) {
  const Impostor& impostor = GetParam();
  const Outcome outcome = Sandbox().run(R"("$impostors" check --small --seed 1 )" + impostor.problem +
                                        " --dtype " + impostor.dtype + " --variants " + impostor.variant);
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr(std::string(name_of(impostor.verdict)) + " on "));
  EXPECT_THAT(outcome.out, ContainsRegex(impostor.reason));
}

INSTANTIATE_TEST_SUITE_P(Impostors, CaughtByCheck, testing::ValuesIn(caught_by_check), name_of_case);

constexpr const char* all_passed = "[1-9][0-9]* passed, 0 failed, 0 skipped";

TEST(Honest, OddVariantsPassTheSmallCases) {
  const Outcome outcome = Sandbox().run(
      R"("$impostors" check --small --seed 1 --variants reversed_k,split_k,three_m,last_of_ties)");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, ContainsRegex(all_passed));
}

TEST(Honest, OddVariantsAreTimed) {
  Sandbox box;
  const Outcome outcome = box.run(R"("$impostors" run gemm --size 32x32x4096 --dtype f32,cf32 --budget 0 )"
                                  "--seed 1 --out out --variants reversed_k,split_k,three_m");
  ASSERT_EQ(outcome.status, 0) << outcome;
  const auto records = box.results().records;
  EXPECT_EQ(std::ranges::count(records, passed, &Record::verdict), 3);
  EXPECT_EQ(std::ranges::count(records, unsupported, &Record::verdict), 3);
}

TEST(Honest, TheCpuVariantsPassEveryCaseInEveryType) {
  const Outcome outcome = Sandbox().run(R"("$podium" check --seed 1)");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, ContainsRegex(all_passed));
  EXPECT_THAT(outcome.out, ContainsRegex("gemm +bf16 +sequential"));
  EXPECT_THAT(outcome.out, ContainsRegex("solve +cf32 +openblas"));
  EXPECT_THAT(outcome.out, HasSubstr("CPU variants are not given the largest cases"));
}

TEST(Library, ARoutineThatFailsGivesWayToTheNext) {
  Sandbox box;
  const Outcome outcome = box.run(
      R"("$impostors" run gemm --size 64 --budget 0 --seed 1 --out out --variants library,sequential)");
  ASSERT_EQ(outcome.status, 0) << outcome;
  const Record library = row(box.results(), "library");
  EXPECT_EQ(library.verdict, passed);
  EXPECT_EQ(library.route, "right");
  EXPECT_EQ(library.samples_s.size(), row(box.results(), "sequential").samples_s.size());
}

TEST(Modes, EachVerifiesWhatItTimes) {
  for (const std::string mode : {"cold", "warm", "sustained", "host"}) {
    Sandbox box;
    const Outcome outcome = box.run(R"("$impostors" run solve --size 40 --budget 0 --seed 1 --out out )"
                                    "--variants one_wrong,last_of_ties --mode " +
                                    mode);
    ASSERT_EQ(outcome.status, 1) << outcome;
    EXPECT_EQ(row(box.results(), "one_wrong").verdict, wrong_answer) << mode;
    EXPECT_EQ(row(box.results(), "last_of_ties").verdict, passed) << mode;
    EXPECT_EQ(row(box.results(), "last_of_ties").mode, mode);
  }
}

}  // namespace
}  // namespace podium::driver
