// Compiling submissions, their cache, and the ways in which existing code gets in.
#include <algorithm>

#include "tests/judge/judging.hpp"

namespace podium::driver {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using enum Verdict;

/// Each entry of the cache, with the file that holds it: a rebuild replaces the file.
std::string cache_listing(Bench& bench) { return bench.run("ls -i cache/builds").out; }

TEST(Building, WhatCannotBeBuiltGetsAVerdictThatSaysWhy) {
  Bench bench;
  bench.write_gemm("typo.c", "#warning no error yet", "undeclared = 1;");
  bench.write_gemm("mangled.cpp");
  bench.write_gemm("unlinked.c", "void missing(void);", "missing();");
  bench.write("nameless.c", "void multiply(void) {}\n");
  bench.write_gemm("huge.c", std::string(1U << 20U, ' '));
  bench.write_gemm("misdeclared.c", "/* A comment.\n * podium: multiple m\n */");
  bench.write_gemm("misnamed.c", "// podium: multiple rows=8");
  bench.write("text.so", "not a library");
  const Outcome outcome = bench.podium(
      "judge typo.c mangled.cpp unlinked.c nameless.c huge.c misdeclared.c misnamed.c text.so" + briefly);
  EXPECT_EQ(outcome.status, 1) << outcome;
  expect_verdict(bench.record("typo"), compile_error, "typo.c:3:3: error: 'undeclared'");
  EXPECT_THAT(outcome.err, HasSubstr("undeclared = 1;"));
  expect_verdict(bench.record("mangled"), compile_error, "extern \"C\"");
  expect_verdict(bench.record("unlinked"), compile_error, "missing");
  expect_verdict(bench.record("nameless"), compile_error, "PROBLEM_TYPE");
  expect_verdict(bench.record("huge"), rule_violation, "the limit is 1048576");
  expect_verdict(bench.record("misdeclared"), compile_error, "line 2");
  expect_verdict(bench.record("misnamed"), compile_error, "it applies to k, m, n");
  expect_verdict(bench.record("text"), compile_error, "library");
}

TEST(Building, TheCompilerHasLimits) {
  Bench bench;
  bench.write_gemm("endless.c",
                   "#define A(x) x x x x x x x x\nint x = A(A(A(A(A(A(A(A(A(A(A(A(+1))))))))))));");
  bench.podium("judge endless.c --compile-limit 0.2" + briefly);
  expect_verdict(bench.record("endless"), timeout, "compiling took longer");
  bench.podium("judge endless.c --memory-limit 128" + briefly);
  expect_verdict(bench.record("endless"), compile_error, "limit of 128 MiB");
}

TEST(Building, ABrokenCompilerIsTheMachinesFault) {
  Bench bench;
  bench.write_gemm("mine.c");
  bench.write("cc", "#!/bin/sh\necho 'the licence has expired'\nexit 1\n");
  fs::permissions(bench.path() / "cc", fs::perms::owner_all);
  const Outcome outcome = bench.podium("judge mine.c" + briefly, "CC=\"$PWD/cc\"");
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("cannot build even a trivial file.*the licence has expired"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("compile_error")));
}

TEST(Building, ATypoIsNoMachineFaultWhateverTheFilesNameOrTheCompilersNeeds) {
  Bench bench;
  bench.write_gemm("odd\r.c", "", "undeclared = 1;");
  bench.write("cc", "#!/bin/sh\ncase \"$*\" in *-DNEEDED* | *-shared*) exec cc \"$@\" ;; esac\nexit 1\n");
  fs::permissions(bench.path() / "cc", fs::perms::owner_all);
  const Outcome outcome = bench.podium("judge mine=$'odd\\r.c' --cflag=-DNEEDED" + briefly, "CC=\"$PWD/cc\"");
  EXPECT_EQ(outcome.status, 1) << outcome;
  expect_verdict(bench.record("mine"), compile_error, "undeclared");
}

TEST(Building, TheToolkitIsFoundBehindAScriptThatStartsNvcc) {
  Bench bench;
  if (bench.run("sh -c 'command -v nvcc'").status != 0) GTEST_SKIP() << "nvcc is not in PATH";
  bench.write("starter", "#!/bin/sh\nexec nvcc \"$@\"\n");
  fs::permissions(bench.path() / "starter", fs::perms::owner_all);
  ASSERT_EQ(bench.podium("new gemm mine.cu").status, 0);
  const Outcome outcome = bench.podium("judge mine.cu" + briefly, "CUDACXX=\"$PWD/starter\"");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("kernel multiply has"));
}

TEST(Building, TheCacheFollowsContentHeadersAndFlags) {
  Bench bench;
  const std::string command = "judge mine.c -I far" + briefly;
  fs::create_directory(bench.path() / "far");
  bench.write("near.h", "#define NEAR 0\n");
  bench.write("far/far.h", "#define FAR 0\n");
  bench.write_gemm("mine.c", "#include \"near.h\"\n#include <far.h>\n#ifndef FLAG\n#define FLAG 0\n#endif",
                   "if (NEAR + FAR + FLAG) return;");
  ASSERT_EQ(bench.podium(command).status, 0);
  const Record first = bench.record("mine");
  const std::string listing = cache_listing(bench);
  ASSERT_EQ(bench.podium(command).status, 0);
  EXPECT_EQ(cache_listing(bench), listing);

  EXPECT_EQ(bench.podium(command + " -DFLAG=1").status, 1);
  bench.write("far/far.h", "#define FAR 1\n");
  EXPECT_EQ(bench.podium(command).status, 1);
  bench.write("near.h", "#define NEAR -1\n");
  EXPECT_EQ(bench.podium(command).status, 0);
  EXPECT_EQ(bench.record("mine").source_sha256, first.source_sha256);
  EXPECT_NE(bench.record("mine").includes_sha256, first.includes_sha256);
  bench.write_gemm("mine.c", "", "return;");
  EXPECT_EQ(bench.podium(command).status, 1);
}

TEST(Building, TheCacheNoticesAHeaderThatHidesAnotherOrLiesInASystemFolder) {
  Bench bench;
  for (const char* folder : {"first", "second"}) fs::create_directory(bench.path() / folder);
  bench.write("second/skip.h", "#define SKIP 0\n");
  bench.write_gemm("mine.c", "#include <skip.h>", "if (SKIP) return;");
  const std::string command = "judge mine.c -I first -I second --cflag=-isystem\"$PWD/second\"" + briefly;
  ASSERT_EQ(bench.podium(command).status, 0);
  bench.write("second/skip.h", "#define SKIP 1\n");
  EXPECT_EQ(bench.podium(command).status, 1);
  bench.write("first/skip.h", "#define SKIP 0\n");
  EXPECT_EQ(bench.podium(command).status, 0);
}

TEST(Building, TheCacheDoesNotKeepABuildWhoseHeaderChangedMeanwhile) {
  Bench bench;
  fs::create_directory(bench.path() / "far");
  bench.write("far/skip.h", "#define SKIP 0\n");
  bench.write_gemm("mine.c", "#include <skip.h>", "if (SKIP) return;");
  const std::string edit = "echo '#define SKIP 1' >'" + (bench.path() / "far/skip.h").string() + "'";
  bench.write("cc", "#!/bin/sh\ncc \"$@\" || exit\n[ \"$1\" = --version ] || " + edit + "\n");
  fs::permissions(bench.path() / "cc", fs::perms::owner_all);
  const std::string command = "judge mine.c -I far --no-sandbox" + briefly;
  EXPECT_EQ(bench.podium(command, "CC=\"$PWD/cc\"").status, 0);
  EXPECT_EQ(bench.podium(command, "CC=\"$PWD/cc\"").status, 1);
}

TEST(Building, CommasReachNvccWhole) {
  Bench bench;
  if (bench.run("sh -c 'command -v nvcc'").status != 0) GTEST_SKIP() << "nvcc is not in PATH";
  fs::create_directory(bench.path() / "a,b");
  bench.write("a,b/shape.h", "constexpr int shape[] = {SHAPE};\nstatic_assert(shape[1] == 32);\n");
  bench.write("mine.cu", "#include <shape.h>\nextern \"C\" void gemm_f32() {}\n");
  const Outcome outcome = bench.podium("judge mine.cu -I a,b -D SHAPE=64,32" + briefly);
  EXPECT_EQ(bench.record("mine").verdict, skipped) << outcome;
}

TEST(Building, NoShellSeesAName) {
  Bench bench;
  bench.write_gemm("a b/$(touch ran) \"`x`;.c", "#include \"empty.h\"");
  bench.write("a b/empty.h", "");
  const Outcome outcome = bench.podium("judge 'a b/$(touch ran) \"`x`;.c'" + briefly);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_FALSE(fs::exists(bench.path() / "ran"));
}

TEST(Building, ExtraSourcesLibrariesAndPrebuiltFilesGetInAndAreRecorded) {
  Bench bench;
  fs::create_directory(bench.path() / "lib");
  bench.write("one.c", "int one(void) { return 1; }\n");
  bench.write("two.c", "int two(void) { return TWO; }\n");
  bench.write_gemm("mine.c", "int one(void), two(void);", "if (one() + two() != 3) return;");
  ASSERT_EQ(bench.run("cc -shared -fPIC one.c -o lib/libone.so").status, 0);
  ASSERT_EQ(bench.run("cc -shared -fPIC -DTWO=2 mine.c two.c -Llib -lone -o lib/built.so").status, 0);

  const Outcome outcome =
      bench.podium("judge mine.c --source two.c -DTWO=2 -L lib -lone --cflag=-O1" + briefly);
  ASSERT_EQ(outcome.status, 0) << outcome;
  const Record record = bench.record("mine");
  for (const char* option : {"two.c", "-DTWO=2", "-lone", "-O1"})
    EXPECT_THAT(record.build_options, Contains(HasSubstr(option)));
  EXPECT_EQ(record.source_sha256, bench.run("sha256sum mine.c").out.substr(0, 64));
  EXPECT_EQ(bench.podium(bench.results().command.substr(std::string("podium").size())).status, 0);

  const Outcome prebuilt = bench.podium("judge lib/built.so --declare tight" + briefly);
  ASSERT_EQ(prebuilt.status, 0) << prebuilt;
  EXPECT_EQ(bench.record("built").restricted, true);
}

TEST(Declarations, ARestrictedKernelIsJudgedInsideItsDomainAlone) {
  Bench bench;
  bench.write("strict.c", R"(// podium: multiple m=4 k=2
// podium: tight
/* podium: align 16 */
// podium: reads c
void gemm_f32(const float* a, const float* b, float* c, long m, long n, long k, long lda, long ldb, long ldc) {
  if (m % 4 || k % 2 || k == 0 || lda != k || ((long)a | (long)b | (long)c) % 16 || (n > 1 && ldb % 4)) __builtin_trap();
  for (long i = 0; i < m * n * k; ++i) c[i / k] += a[i / k / n * k + i % k] * b[i % k * n + i / k % n];
}
// podium: this is no longer the leading comment
)");
  const Outcome outcome = bench.podium("judge strict.c --size 8,10 --max-flops 1e5 --budget 0 --out out");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex("right on [1-9][0-9]* awkward cases; [1-9][0-9]* are unsupported"));
  auto records = bench.results().records;
  std::erase_if(records, [](const Record& record) { return record.variant != "strict"; });
  ASSERT_EQ(records.size(), 2);
  expect_verdict(records[0], passed);
  EXPECT_EQ(records[0].restricted, true);
  EXPECT_THAT(records[0].declarations,
              testing::ElementsAre("multiple m=4 k=2", "tight", "align 16", "reads c"));
  expect_verdict(records[1], unsupported, "declares");
}

TEST(Declarations, StorageOrdersAreStagedAndTheBaselineGetsThemToo) {
  Bench bench;
  bench.fetch("examples/submissions");
  const std::string by_columns = R"(
void gemm_f32(const float* a, const float* b, float* c, long m, long n, long k, long lda, long ldb, long ldc) {
  for (long i = 0; i < m * n; ++i) {
    volatile float sum = 0;
    for (long p = 0; p < k; ++p) sum = sum + a[i / n * lda + p] * b[p * ldb + i % n];
    c[i % n * ldc + i / n] = sum;
  }
})";
  bench.write("output.c", "// podium: column-major c" + by_columns);
  bench.write_gemm("liar.c", "// podium: column-major a");
  bench.podium("judge dot_products.c output.c liar.c --size 5x7x9 --max-flops 2e4 --budget 0 --out out");
  const auto run = bench.results();
  for (const auto& [name, op] : {std::pair("dot_products", "nt"), {"output", "tt"}}) {
    expect_verdict(row(run, name), passed);
    EXPECT_EQ(row(run, name).op, op);
    EXPECT_EQ(row(run, name).baseline, "openblas");
  }
  EXPECT_TRUE(is_failure(row(run, "liar").verdict));
  EXPECT_EQ(std::ranges::count(run.records, "nn", &Record::op), 0);
}

}  // namespace
}  // namespace podium::driver
