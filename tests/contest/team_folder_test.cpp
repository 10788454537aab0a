// Which files of a team's folder are entries, and what each is built with.
#include "harness/contest/team_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "harness/base/atomic_file.hpp"
#include "harness/contest/copies.hpp"
#include "harness/contest/outline.hpp"
#include "harness/contest/placement.hpp"
#include "harness/core/registry.hpp"
#include "tests/program/driver.hpp"

namespace podium::contest {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

const std::string gemm = "void gemm_f32(int n) { work(n); }\n";
const std::string tester = "void gemm_f32(int);\nint n;\nint main() { gemm_f32(1); }\n";

class TeamFolders : public testing::Test {
 protected:
  TeamFolders() {
    contest.rules = parse_rules(
        R"({"problems": [{"problem": "gemm", "public": 8}, {"problem": "solve", "public": 8}]})", "rules");
    contest.problems = {
        {.letter = "A", .problem = &find_problem("gemm"), .types = {DType::f32}, .functions = {"gemm_f32"}},
        {.letter = "B",
         .problem = &find_problem("solve"),
         .types = {DType::f64},
         .functions = {"solve_f64"}}};
  }

  /// Each as "LETTERS FILE+LINKED...". All files have one date.
  std::vector<std::string> entries(const std::map<std::string, std::string>& files) {
    const std::filesystem::path folder = box.path() / fmt::to_string(++folders);
    const auto date = std::filesystem::file_time_type::clock::now();
    for (const auto& [path, text] : files) {
      write_atomically(folder / path, text);
      std::filesystem::last_write_time(folder / path, date);
    }
    found = find_entries(contest, folder);
    std::vector<std::string> all;
    for (const Entry& entry : found.entries) {
      std::string& text = all.emplace_back();
      for (const ContestProblem* problem : place_entry(contest, entry.file, entry.sources).problems)
        text += problem->letter;
      text += " " + entry.file;
      for (const std::string& path : entry.sources.linked) text += "+" + path;
    }
    return all;
  }

  driver::Sandbox box;
  int folders = 0;
  Contest contest;
  TeamFolder found;
};

TEST_F(TeamFolders, WithoutASourceNameTheExtensions) {
  EXPECT_THAT(entries({{"gemm.c.txt", gemm}}), ElementsAre());
  EXPECT_THAT(found.left_out, ElementsAre(HasSubstr("gemm.c.txt was left out: a source must end in .c")));
}

TEST_F(TeamFolders, PythonCountsOnlyIfTheRulesTakeIt) {
  const std::map<std::string, std::string> files = {
      {"mine.py", "import numpy, tiles\n# It's short.\ndef gemm_f32(a, b):\n    return tiles.work(a, b)\n"},
      {"tiles.py", "def work(a, b):\n    return a @ b\n"},
      {"test.py", "from mine import gemm_f32\ndef main():\n    gemm_f32(1, 2)\n"},
      {"lu.c", "void solve_f64(int n) { work(n); }\n"}};
  EXPECT_THAT(entries(files), ElementsAre("B lu.c"));
  contest.rules.libraries = {{.text = "python"}};
  ASSERT_THAT(entries(files), ElementsAre("B lu.c", "A mine.py"));
  EXPECT_THAT(found.entries.back().sources.origins, ElementsAre("tiles.py"));
  EXPECT_THAT(found.left_out, ElementsAre(HasSubstr("test.py was left out")));
}

TEST_F(TeamFolders, ATestDriverDoesNoHarm) {
  EXPECT_THAT(entries({{"mine.c", gemm}, {"test.c", tester}, {"Makefile", "all:"}}), ElementsAre("A mine.c"));
  EXPECT_THAT(found.left_out, Contains(HasSubstr("test.c was left out")));
  EXPECT_THAT(entries({{"mine.c", gemm}, {"gemm.c", tester}}), ElementsAre("A mine.c"));
  EXPECT_THAT(entries({{"mine.c", gemm}, {"test.c", "#include \"mine.c\"\nint main() {}"}}),
              ElementsAre("A mine.c"));
  EXPECT_THAT(entries({{"mine.c", gemm}, {"test.cpp", "TEST(a, b) { gemm_f32(1); }"}}),
              ElementsAre("A mine.c"));
  EXPECT_THAT(entries({{"all.c", gemm + "int main() {}"}}), ElementsAre("A all.c"));
  EXPECT_THAT(entries({{"main.c", "#include \"x.h\"\nint main() {}"}, {"x.h", gemm}}),
              ElementsAre("A main.c"));
}

TEST_F(TeamFolders, AnEntryIsLinkedWithWhatItNeedsAndNoMore) {
  EXPECT_THAT(
      entries({{"gemm.c", "#include \"work.h\"\n" + gemm},
               {"work.h", "void work(int);\nvoid gemm_f32(int);\nvoid check(void);"},
               {"work.c", "#include \"work.h\"\nextern int table[];\nvoid work(int n) { table[n] = 0; }"},
               {"a_backup.c", "void work(int n) {}"},
               {"lib/tables.c", "int table[] = {1, 2};"},
               {"check.c", "#include \"work.h\"\nvoid check(void) { gemm_f32(1); }"}}),
      ElementsAre("A gemm.c+lib/tables.c+work.c"));
  EXPECT_THAT(entries({{"entry.c", gemm}, {"gemm.c", "void work(int n) {}"}}),
              ElementsAre("A entry.c+gemm.c"));
  EXPECT_THAT(entries({{"gemm.c", gemm}, {"lu.c", "void gemm_f32(int);\nvoid solve_f64() { gemm_f32(2); }"}}),
              UnorderedElementsAre("A gemm.c", "B lu.c+gemm.c"));
}

TEST_F(TeamFolders, SubfoldersCountOnlyIfTheTopHasNoEntry) {
  EXPECT_THAT(entries({{"gemm.c", gemm}, {"old/gemm.c", gemm}}), ElementsAre("A gemm.c"));
  EXPECT_THAT(entries({{"main.c", tester}, {"one/gemm.c", gemm}, {"two/src/x.c", "void solve_f64() {}"}}),
              UnorderedElementsAre("A one/gemm.c", "B two/src/x.c"));
  entries(
      {{"src/gemm.c", "#include \"a.h\"\n#include \"../b.h\"\n" + gemm}, {"include/a.h", "a"}, {"b.h", "b"}});
  const std::map<std::string, std::string> included = {{"b.h", "b"}, {"src/a.h", "a"}};
  EXPECT_EQ(found.entries.at(0).sources.included, included);
  EXPECT_TRUE(found.left_out.empty());
}

TEST_F(TeamFolders, ABrokenOrLabelledFileStaysAnEntry) {
  EXPECT_THAT(entries({{"gemm.c", "broken"}, {"test.c", tester}}), ElementsAre("A gemm.c"));
  EXPECT_THAT(entries({{"x.c", "void gemm_f32(int n {"}, {"test.c", tester}}), ElementsAre("A x.c"));
  EXPECT_THAT(entries({{"B.c", tester}, {"x.c", "/* CPP_PROBLEM=A */ int main() {}"}}),
              UnorderedElementsAre("B B.c", "A x.c"));
  EXPECT_THAT(entries({{"x.c", "DEFINE(gemm_f32)"}, {"y.c", "void solve_f64() {}"}}),
              UnorderedElementsAre("A x.c", "B y.c"));
}

TEST_F(TeamFolders, OfFilesOfOneDateTheOneNamedAfterTheProblemIsTheLast) {
  EXPECT_THAT(entries({{"gemm.c", gemm}, {"naive.c", gemm}}), ElementsAre("A naive.c", "A gemm.c"));
  entries({{"fast.c", gemm}, {"naive.c", gemm}});
  EXPECT_THAT(found.faults, Contains(HasSubstr("naive.c is taken as the later")));
}

TEST_F(TeamFolders, ASourceMayBeSavedAsUtf16) {
  std::string utf16 = "\xff\xfe";
  for (const char c : gemm) utf16 += {c, '\0'};
  EXPECT_THAT(entries({{"x.c", utf16}}), ElementsAre("A x.c"));
  EXPECT_EQ(found.entries.at(0).sources.text, gemm);
}

TEST_F(TeamFolders, AStoredAttemptKeepsItsProblems) {
  const Sources sources{.text = "void solve_f64() { gemm_f32(2); }"};
  EXPECT_EQ(place_entry(contest, "x.c", sources, false).problems.size(), 2);
  EXPECT_EQ(place_entry(contest, "x.c", sources, true).problems.size(), 1);
}

TEST_F(TeamFolders, AProgramIsToldWhatToExport) {
  contest.problems.pop_back();
  contest.problems[0].interface.wanted = {{"gemm_f32", "void gemm_f32(int n);"}};
  EXPECT_THAT(place_entry(contest, "x.c", {.text = "int main() {}"}).obstacle,
              HasSubstr("export void gemm_f32(int n);"));
}

TEST(Outlines, SeeThroughScopesBranchesAndLiterals) {
  Outline outline;
  outline.add("a.cpp", R"(#define OPEN { \
  helper(
extern "C" {
namespace a::b {
template <class T = int> __attribute__((hot)) void one(T x = T()) { char c = '{'; puts("{"); /* { */
#ifdef X
  for (;;) {
#else
  while (1) {
#endif
  }
}
static void two() {}
int Matrix::rows() const { return 1; }
void three(int);
extern int far;
int near[2] = {1, 2}, other;
}})");
  EXPECT_THAT(outline.functions, ElementsAre("Matrix::rows", "one"));
  EXPECT_THAT(outline.internal, ElementsAre("OPEN", "two"));
  EXPECT_THAT(outline.declared, ElementsAre("far", "three"));
  EXPECT_THAT(outline.variables, ElementsAre("near", "other"));
  EXPECT_THAT(outline.used, Contains("helper"));
}

TEST(Copies, SurviveRenamingAndLayoutButNotTheStarter) {
  const std::vector<std::string> one = {
      "void f(int n, double* a) { for (int i = 0; i < n; i += 4) { double s = a[i] * a[i + 1] - a[n - i]; "
      "if (s > 0) a[i] = s / n; else a[i + 2] = -s; } }"};
  const std::vector<std::string> renamed = {
      "// Mine.\nvoid g(int size,\n double* x) { for (int k = 0; k < size; k += 8) { const double t = x[k] * "
      "x[k + 1] "
      "- x[size - k]; if (t > 0) { x[k] = t / size; } else { x[k + 2] = -t; } } }"};
  const std::vector<std::string> other = {
      "void f(int n, double* a) { while (n > 1) { --n; a[n] += a[n - 1] * a[0]; a[0] = a[n] - a[n / 2] * n; "
      "} "
      "a[1] = a[0] * a[0]; }"};
  EXPECT_EQ(likeness(fingerprint_of(one), fingerprint_of(renamed)), 1);
  EXPECT_LT(likeness(fingerprint_of(one), fingerprint_of(other)), 0.1);
  EXPECT_TRUE(fingerprint_of(renamed, fingerprint_of(one)).empty());
}

}  // namespace
}  // namespace podium::contest
