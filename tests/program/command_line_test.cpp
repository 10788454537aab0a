// Commands, options, records and exit statuses, on a machine without a GPU.
#include <gmock/gmock.h>

#include <algorithm>
#include <regex>
#include <set>
#include <sstream>

#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const std::string podium = R"("$podium" )";
const std::string small_run = podium + "run gemm --size 24 --budget 0 ";

struct Refusal {
  std::string arguments;
  std::string message;
};

void PrintTo(const Refusal& refusal, std::ostream* out) { *out << refusal.arguments; }

const std::vector<Refusal> refusals = {
    {"frobnicate", "the commands are run, check, list, doctor"},
    {"run --frobnicate", "--frobnicate"},
    {"run gem", "neither a suite (batches, data, doubles, full, library, llm, portable, quick, shapes"},
    {"run gemm --variants fast", "unknown gemm variant 'fast'; choose from sequential, openblas"},
    {"run solve --variants naive", "unknown solve variant 'naive'"},
    {"run gemm --variants ''", "--variants is empty"},
    {"run gemm --variants openblas,", "has an empty item"},
    {"run gemm --dtype ''", "--dtype is empty"},
    {"run gemm --dtype f8", "choose from f32, f64, cf32"},
    {"run solve --dtype f16", "unknown solve type 'f16'"},
    {"run gemm --mode hot", "choose from cold, warm, sustained, host"},
    {"run gemm --op nc", "choose from nn, nt, tn, tt"},
    {"run solve --op nt", "solve has no transposes"},
    {"run gemm --size big", "not made of whole numbers"},
    {"run gemm --size 1.5", "not made of whole numbers"},
    {"run gemm --size 4x4x", "not made of whole numbers"},
    {"run gemm --size 4x4", "it has 2 numbers; gemm takes N or MxNxK"},
    {"run solve --size 4x4x4", "it has 3 numbers"},
    {"run gemm --size 0", "at least 1"},
    {"run gemm --size=-5", "at least 1"},
    {"run gemm --size 4x-4x4", "at least 1"},
    {"run gemm --size 99999999999999999999", "no number may exceed"},
    {"run gemm --size 16,3000000", "3000000x3000000x3000000 needs 327 TiB of host memory"},
    {"run gemm --size 2147483647", "of host memory"},
    {"run solve --size 2147483647", "of host memory"},
    {"run gemm --baseline mine", "not among the variants"},
    {"run gemm --seed=-1", "--seed"},
    {"run gemm --budget nan", "not a number of seconds"},
    {"run gemm --time-limit 0", "not a number of seconds"},
    {"run gemm --max-arch 70", "--max-arch"},
    {"run gemm --device 7", "--device 7: "},
    {"run gemm --label today", "not KEY=VALUE"},
    {"run gemm --out ''", "--out is empty"},
    {"run gemm --out /dev/null/results", "cannot write results to /dev/null/results"},
    {"run gemm --input A.mtx --size 8", "excludes"},
    {"run gemm --input absent.mtx", "absent.mtx: cannot be read"},
    {"check gem", "the problems are "},
    {"check --variants fast", "unknown variant 'fast'"},
    {"check --dtype f16 --variants sequential solve", "unknown solve type"},
    {"list gem", "unknown problem or suite 'gem'"},
};

class BadArguments : public testing::TestWithParam<Refusal> {};

TEST_P(BadArguments, ExitWithTwoBeforeAnyWork) {
  Sandbox box;
  const Outcome outcome = box.run(podium + GetParam().arguments);
  EXPECT_EQ(outcome.status, 2) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr(GetParam().message));
  EXPECT_EQ(outcome.out, "");
  EXPECT_FALSE(fs::exists(box.path() / "podium-results"));
}

INSTANTIATE_TEST_SUITE_P(All, BadArguments, testing::ValuesIn(refusals));

TEST(Sizes, RangesIncludeTheirEnds) {
  Sandbox sandbox;
  const Outcome outcome =
      sandbox.run(R"("$podium" run add --size 2..12,20..30+5 --variants sequential --budget 0 --out out)");
  ASSERT_EQ(outcome.status, 0) << outcome;
  std::string shapes;
  for (const Record& record : sandbox.results().records) shapes += record.shape + " ";
  EXPECT_EQ(shapes, "2x2 4x4 8x8 12x12 20x20 25x25 30x30 ");
  for (const std::string range : {"8..4", "0..4", "4..", "4..8+0", "1..5000+1", "4x4..8"})
    EXPECT_EQ(sandbox.run(R"("$podium" run add --size )" + range).status, 2) << range;
}

TEST(Help, EveryCommandShowsExamples) {
  for (const std::string command : {"", "run", "check", "list", "doctor"}) {
    const Outcome outcome = Sandbox().run(podium + command + " --help");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Examples:\n  podium " + command));
  }
  EXPECT_THAT(Sandbox().run(podium + "--version").out, testing::ContainsRegex("^podium [0-9]+\\.[0-9]+"));
}

TEST(Records, HoldWhatTheFormatPromises) {
  Sandbox box;
  const Outcome outcome =
      box.run(podium + "run gemm --size 24x32x40 --op tn --budget 0 --seed 5 --label a=b=c --out out");
  ASSERT_EQ(outcome.status, 0) << outcome;
  const auto run = box.results();
  EXPECT_TRUE(run.complete);
  EXPECT_EQ(run.seed, 5);
  EXPECT_EQ(run.labels.at("a"), "b=c");
  EXPECT_GT(run.machine.cpu_threads, 0);
  EXPECT_THAT(run.machine.libraries.at("openblas"), HasSubstr("threads"));

  const Record record = row(run, "sequential");
  EXPECT_EQ(record.shape, "24x32x40");
  EXPECT_EQ(record.op, "tn");
  EXPECT_EQ(record.flops, 2 * 24 * 32 * 40);
  EXPECT_EQ(record.bytes, 4 * (24 * 40 + 40 * 32 + 24 * 32));
  EXPECT_GE(record.samples_s.size(), 5);
  EXPECT_EQ(record.baseline, "openblas");
  EXPECT_NEAR(*record.speedup * *record.median_s / *row(run, "openblas").median_s, 1, 1e-4);
  EXPECT_LE(record.speedup_interval->low, *record.speedup);
  EXPECT_GE(record.speedup_interval->high, *record.speedup);
  EXPECT_GT(*record.error, 0);
  EXPECT_EQ(*record.error_bound, 32);
  EXPECT_FALSE(record.transfer_s);
  EXPECT_THAT(outcome.out, HasSubstr("gemm f32 24x32x40"));
  EXPECT_THAT(box.read("out/report.md"), HasSubstr("sequential"));
}

TEST(Records, TheRecordedCommandRepeatsTheInputs) {
  Sandbox box;
  ASSERT_EQ(box.run(small_run + "--variants sequential --mode warm --out out").status, 0);
  const auto first = box.results();
  ASSERT_EQ(box.run(podium + first.command.substr(first.command.find(' ')) + " --out again").status, 0);
  ASSERT_EQ(box.run(small_run + "--variants sequential --mode warm --out other").status, 0);
  EXPECT_EQ(box.results("again").records.at(0).error_rms, first.records.at(0).error_rms);
  EXPECT_NE(box.results("other").seed, first.seed);
  EXPECT_NE(box.results("other").records.at(0).error_rms, first.records.at(0).error_rms);
}

TEST(Variants, OneEnteredTwiceGetsTwoRowsOnTheSameInputs) {
  Sandbox box;
  ASSERT_EQ(box.run(small_run + "--variants 'sequential, sequential' --mode warm --out out").status, 0);
  const auto run = box.results();
  ASSERT_EQ(run.records.size(), 2);
  EXPECT_EQ(row(run, "sequential#2").baseline, "sequential");
  EXPECT_EQ(row(run, "sequential#2").error_rms, row(run, "sequential").error_rms);
}

TEST(Variants, TheBaselineCanBeChosen) {
  Sandbox box;
  ASSERT_EQ(
      box.run(small_run + "--variants openblas --variants sequential --baseline sequential --out out").status,
      0);
  EXPECT_EQ(row(box.results(), "openblas").baseline, "sequential");
}

TEST(Results, NeverReplaceAnEarlierRunUnlessOutNamesIt) {
  Sandbox box;
  for (const char* seed : {"--seed 1", "--seed 2", "--seed 3"})
    ASSERT_EQ(box.run(small_run + seed).status, 0);
  std::set<std::uint64_t> seeds;
  fs::path folder;
  for (const auto& entry : fs::directory_iterator(box.path() / "podium-results")) {
    folder = entry.path();
    seeds.insert(box.results(folder).seed);
  }
  EXPECT_THAT(seeds, testing::ElementsAre(1, 2, 3));
  ASSERT_EQ(box.run(small_run + "--seed 4 --out podium-results/" + folder.filename().string()).status, 0);
  EXPECT_EQ(box.results(folder).seed, 4);
}

TEST(WithoutGpu, RunSaysOnceWhatItSkipsAndRecordsNoTimeForIt) {
  Sandbox box;
  const Outcome outcome = box.run(podium + "--size 16,24 --dtype f32 --budget 0 --out out");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(occurrences(outcome.err, "Skipping"), 1);
  EXPECT_EQ(occurrences(outcome.err + outcome.out, "cublas,"), 1);
  const auto run = box.results();
  EXPECT_EQ(run.machine.gpu, "");
  EXPECT_EQ(std::ranges::count(run.records, "cublas", &Record::variant), 2);
  for (const Record& record : run.records) {
    const bool on_cpu = record.kind == "cpu";
    EXPECT_EQ(record.verdict, on_cpu ? Verdict::passed : Verdict::skipped) << record.variant;
    EXPECT_EQ(record.median_s.has_value(), on_cpu);
    EXPECT_EQ(record.reason.empty(), on_cpu);
  }
}

TEST(WithoutGpu, GpuVariantsAloneComeToNothing) {
  const Outcome run = Sandbox().run(small_run + "--variants cublas");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("Nothing was measured"));
  const Outcome check = Sandbox().run(podium + "check --variants cublas");
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.out, HasSubstr("Nothing was checked"));
}

TEST(WithoutGpu, RequiringOneExitsWithThree) {
  for (const std::string command : {"run", "check", "doctor"}) {
    const Outcome outcome = Sandbox().run(podium + command + " --require-gpu");
    EXPECT_EQ(outcome.status, 3) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("--require-gpu: "));
  }
}

TEST(WithoutGpu, DoctorNamesTheRemedy) {
  const Outcome outcome = Sandbox().run(podium + "doctor");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("GPU +none: .*Only the CPU variants"));
}

TEST(Openblas, OnOneThreadMarksTheRun) {
  Sandbox box;
  ASSERT_EQ(box.run("env OPENBLAS_NUM_THREADS=1 " + small_run + "--out out").status, 0);
  if (box.results().machine.cpu_threads == 1) GTEST_SKIP() << "this machine has one processor";
  EXPECT_THAT(box.results().warnings, Contains(HasSubstr("OpenBLAS runs on one of")));
}

TEST(Registry, HoldsEveryVariantFileAndNothingElse) {
  const fs::path root = environment("PODIUM_SOURCES");
  std::set<std::string> in_sources;
  std::set<std::string> kernel_files;
  for (const std::string folder : {"kernels", "reference"}) {
    for (const auto& entry : fs::recursive_directory_iterator(root / folder)) {
      const fs::path file = entry.path().lexically_relative(root / folder);
      if (file.extension() != ".cpp" && file.extension() != ".cu") continue;
      if (occurrences(read_file(entry.path()), "Register<Variant>") == 0) continue;
      const std::string name =
          std::regex_replace(file.filename().string(), std::regex("(_sm90)?\\.\\w+$"), "");
      std::vector<std::string> problems = {file.parent_path()};
      if (problems[0] == "elementwise") {
        problems = {"add", "sub", "mul", "div"};
        if (name == "openblas") problems.resize(2);
      }
      for (const std::string& problem : problems) in_sources.insert(fs::path(problem) / name);
      if (folder == "kernels") kernel_files.insert(file);
    }
  }
  std::vector<std::string> in_registry;
  for (const ListedVariant& variant : listed_variants())
    in_registry.push_back(variant.problem + "/" + variant.name);
  EXPECT_THAT(in_sources, testing::Contains("gemm/sequential"));
  EXPECT_THAT(in_registry, testing::UnorderedElementsAreArray(in_sources));

  std::istringstream words(environment("PODIUM_VARIANT_FILES"));
  EXPECT_EQ(std::set<std::string>(std::istream_iterator<std::string>(words), {}), kernel_files);
}

}  // namespace
}  // namespace podium::driver
