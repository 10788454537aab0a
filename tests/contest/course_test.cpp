// A course's contest through the program: from the kit and the deliveries to the marks, with nothing lost.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/contest/held_contest.hpp"

namespace podium::driver {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string all_files_in(const fs::path& folder) {
  std::string all;
  for (const auto& file : fs::recursive_directory_iterator(folder)) {
    if (!file.is_directory()) all += file.path().lexically_relative(folder).string() + "\n" + read_file(file);
  }
  return all;
}

void set_problem(const HeldContest& contest, const std::string& members, const std::string& others = "",
                 const std::string& limits = "") {
  contest.write("c/contest.json",
                R"({"problems": {"problem": "add", "types": "f32", "public": "41x43", "hidden": "47x59")" +
                    members + R"(}, "limits": {"sampling_s": 0)" + limits + "}" + others + "}");
}

TEST(Course, AFolderAsPeopleSendItIsOneAttemptAndRehearsesAlike) {
  HeldContest contest;
  contest.submit("t/hw/src/mine.cc", "#include \"k.h\"\n" + adding("nothing();"));
  contest.submit("t/hw/include/k.h", "extern \"C\" void nothing();");
  contest.submit("t/hw/lib/$(k) \"1\".c", "#include \"../common.h\"\nvoid nothing(void) { NOTHING; }");
  contest.submit("t/hw/common.h", "#define NOTHING");
  contest.submit("t/hw/test.c", "int main(void) { add_f32(); }");
  contest.submit("t/Makefile", "$(shell touch ran)");
  contest.submit("program/add.c", "int main(void) { return 0; }");
  contest.hold();
  EXPECT_EQ(contest.result("t", "verdict"), "passed") << contest.result("t", "reason");
  EXPECT_EQ(contest.result("t", "attempts"), "1");
  EXPECT_EQ(contest.result("program", "verdict"), "compile_error");
  EXPECT_THAT(contest.result("program", "reason"),
              AllOf(HasSubstr("program with main"), HasSubstr("export void add_f32(const float* a,")));
  EXPECT_THAT(contest.read("c/results/feedback/t.html"), AllOf(HasSubstr("Attempt 1:"), HasSubstr("B/s")));
  EXPECT_EQ(contest.result("t", "attempt"), "2");

  set_problem(contest, R"(, "weight": 2, "marks": [{"marks": 3}, {"speedup": 1e6, "marks": 2}])");
  const Outcome outcome = contest.run(R"("$podium" judge --contest c c/submissions/t --out out)");
  ASSERT_EQ(outcome.status, 0) << outcome;
  const auto results = contest::parse_json(contest.read("out/gradescope/results.json"), "results");
  EXPECT_EQ(results.at("score").text(), "6");
  EXPECT_EQ(results.at("tests").items().at(0).at("max_score").text(), "10");
  EXPECT_EQ(results.at("leaderboard").items().size(), 1);
}

TEST(Course, GradescopeHidesWhatTheHiddenSizesGaveAndScoresAnEmptyFolder) {
  HeldContest contest(R"("gradescope": "hidden")");
  contest.submit("t/add.c", adding("if (HIDDEN) c[58] = 7;"));
  EXPECT_EQ(contest.run(R"("$podium" judge --contest c c/submissions/t --out out)").status, 0);
  const std::string text = contest.read("out/gradescope/results.json");
  const auto hidden = contest::parse_json(text, "results").at("tests").items().at(1);
  EXPECT_EQ(hidden.at("visibility").text(), "after_published");
  EXPECT_EQ(hidden.at("output").text(), "wrong_answer");
  EXPECT_EQ(hidden.at("score").text(), "0");
  EXPECT_THAT(text, Not(HasSubstr("47x59")));

  contest.submit("u/report.txt", "");
  EXPECT_EQ(contest.run(R"("$podium" judge --contest c c/submissions/u --out out)").status, 1);
  EXPECT_THAT(contest.read("out/gradescope/results.json"), HasSubstr("holds no source file"));
}

TEST(Course, ThePublicFolderNamesNobodyAndQuotesNothing) {
  HeldContest contest(
      R"("aliases": true, "teams": {"carol": {"disqualified": "copied", "affiliation": "Murcia"}})");
  contest.submit("alice/alices.c", adding());
  contest.submit("bobby/add.c", adding("misspelt += 1;"));
  contest.submit("carol/add.c", adding());
  contest.hold("--final");
  const std::string shown = all_files_in(contest.path() / "c/results/public");
  for (const char* secret : {"alice", "bobby", "carol", "misspelt", "copied", "Murcia", "47x59"})
    EXPECT_THAT(shown, Not(HasSubstr(secret)));
  const std::string alias = contest.standing("alice").at("alias").string();
  EXPECT_THAT(contest.read("c/results/public/index.html"),
              AllOf(HasSubstr(alias), HasSubstr("compile_error")));
  EXPECT_THAT(contest.read("c/results/feedback/alice.html"), HasSubstr(alias));
  EXPECT_THAT(contest.read("c/results/copies.csv"), HasSubstr("A,equal sources,1.00,alice,"));
  contest.hold();
  EXPECT_EQ(contest.standing("alice").at("alias").string(), alias);
}

TEST(Course, TheStaffsSolutionIsTheBaselineAndStaysSecret) {
  HeldContest contest;
  set_problem(contest, R"(, "baseline": "staff.c", "marks": [{"marks": 1}, {"speedup": 3, "marks": 2}])");
  contest.write("c/staff.c", slowly_adding());
  contest.submit("t/add.c", adding());
  contest.hold("--final");
  EXPECT_EQ(contest.result("t", "points"), "3");
  EXPECT_GT(row(contest.results("c/results"), "staff").median_s, 0.05);
  EXPECT_THAT(all_files_in(contest.path() / "c/results/rules"), Not(HasSubstr("usleep")));

  contest.write("c/staff.c", adding("c[0] = 7;"));
  const Outcome outcome = contest.run(R"("$podium" contest c)");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("staff"), HasSubstr("wrong_answer")));
}

TEST(Course, TheLimitOnThreadsHoldsAndMakesAnotherRecord) {
  HeldContest contest;
  contest.submit("t/add.c", "#define _GNU_SOURCE\n#include <sched.h>\n" + adding(R"(if (PUBLIC) {
    cpu_set_t all;
    for (int i = 0; i < CPU_SETSIZE; ++i) CPU_SET(i, &all);
    sched_setaffinity(0, sizeof all, &all);
    sched_getaffinity(0, sizeof all, &all);
    if (CPU_COUNT(&all) > 1) c[0] += 1;
  })"));
  contest.submit("u/add.c", adding());
  contest.hold();
  set_problem(contest, "", "", R"(, "threads": 1)");
  const Outcome outcome = contest.hold();
  EXPECT_EQ(contest.result("t", "verdict"), "passed") << outcome;
  EXPECT_EQ(contest.board().at("records").items().size(), 2);
  EXPECT_EQ(occurrences(outcome.out, "under other rules"), 1);
}

TEST(Course, TheKitsStartersPassAndAdviseNothingForbidden) {
  HeldContest contest;
  contest.write("c/smooth.cpp", read_file(environment("PODIUM_SOURCES") + "/examples/contest/smooth.cpp"));
  contest.write("c/contest.json", R"({"limits": {"sampling_s": 0, "threads": 1}, "problems": [
    {"problem": "add", "types": ["f32", "f64"], "public": "8x8", "hidden": "47x59"},
    {"file": "smooth.cpp", "public": "9x9x2"}]})");
  EXPECT_THAT(contest.hold("--kit kit").err, HasSubstr("holds the reference solution of problem B"));
  EXPECT_THAT(all_files_in(contest.path() / "kit"),
              AllOf(Not(HasSubstr("47x59")), Not(HasSubstr("\"podium:\"")), Not(HasSubstr("OpenMP"))));
  EXPECT_THAT(contest.read("kit/README.md"), HasSubstr("void smooth_f64(const double* grid, double* result"));
  EXPECT_THAT(contest.run(R"("$podium" judge --contest kit kit/starters/A.cpp kit/starters/B.c)").out,
              AllOf(HasSubstr("add f32, f64: passed"), HasSubstr("smooth f64: wrong_answer")));
  EXPECT_EQ(contest.run(R"("$podium" contest c --kit c)").status, 2);
  EXPECT_THAT(contest.read("c/contest.json"), HasSubstr("47x59"));
}

TEST(Course, ClosedOrBrokenOutputLosesNothing) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  EXPECT_EQ(contest.run(R"(bash -c '"$0" contest c >&- 2>&- <&-' "$podium")").status, 3);
  EXPECT_EQ(contest.result("a", "verdict"), "passed");
  EXPECT_EQ(contest.run(R"(bash -c '"$0" contest c >/dev/full' "$podium")").status, 3);
  EXPECT_THAT(contest.read("c/ledger/ledger.jsonl"), Not(HasSubstr("board")));
  contest.submit("b/add.c", adding("/* b */"));
  EXPECT_EQ(contest.run(R"(bash -o pipefail -c '"$0" contest c 2>&1 | head -1' "$podium")").status, 0);
  EXPECT_EQ(contest.result("b", "verdict"), "passed");
}

TEST(Course, ACompilerDiesWithPodium) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  // With nothing in the PATH there is no sandbox, which would end it too.
  contest.write("cc", "#!/bin/sh\n[ \"$1\" = --version ] && exit\n/bin/sleep 100 &\necho $! >'" +
                          (contest.path() / "pid").string() + "'\nwait\n");
  fs::permissions(contest.path() / "cc", fs::perms::owner_all);
  const pid_t podium =
      contest.start(R"(env PATH=/nonexistent CC="$PWD/cc" TMPDIR="$PWD" "$podium" contest c)");
  ASSERT_TRUE(
      eventually([&] { return fs::exists(contest.path() / "pid") && contest.read("pid").ends_with('\n'); }));
  const pid_t compiler = std::stoi(contest.read("pid"));
  ASSERT_TRUE(is_alive(compiler));
  kill(podium, SIGKILL);
  contest.finish();
  EXPECT_TRUE(eventually([&] { return !is_alive(compiler); }));
}

TEST(Course, ALostSourceStopsNoBoard) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  contest.hold();
  contest.submit("a/add.c", adding("/* Second. */"));
  contest.hold();
  fs::remove_all(contest.path() / "c/ledger/sources");
  EXPECT_THAT(contest.hold("--final").err, HasSubstr("attempt 1 of a has lost its source"));
  EXPECT_EQ(contest.result("a", "verdict"), "passed");
  EXPECT_EQ(contest.result("a", "attempts"), "2");
}

TEST(Course, ALostLastSourceLeavesItsGradeBlankAndTheOthersStand) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  contest.submit("b/add.c", adding());
  contest.hold();
  contest.submit("a/kernel.c", adding("/* Its name tells no problem. */"));
  contest.hold();
  const std::string hash = contest.result("a", "source_hash");
  fs::remove_all(contest.path() / "c/ledger/sources" / hash);
  fs::remove(contest.path() / "c/submissions/a/kernel.c");
  for (const bool has_judgements : {true, false}) {
    if (!has_judgements) fs::remove_all(contest.path() / "c/ledger/judgements");
    EXPECT_THAT(contest.hold("--final").err, HasSubstr("attempt 2 of a has lost its source"));
    EXPECT_EQ(contest.result("a", "verdict"), "skipped");
    EXPECT_EQ(contest.result("a", "source_hash"), hash);
    EXPECT_EQ(contest.result("b", "verdict"), "passed");
    EXPECT_THAT(contest.read("c/results/grades.csv"), HasSubstr("\na,,,\n"));
  }
}

TEST(Example, TheCourseGoesFromItsDownloadToGrades) {
  HeldContest contest;
  fs::remove_all(contest.path() / "c");
  fs::copy(environment("PODIUM_SOURCES") + "/examples/course", contest.path() / "c",
           fs::copy_options::recursive);
  for (const char* made : {"c/ledger", "c/results", "c/submissions"}) fs::remove_all(contest.path() / made);
  const Outcome outcome = contest.hold("--import c/download");
  for (const char* team : {"examplefirst", "examplelate", "examplecopier"})
    EXPECT_EQ(contest.result(team, "verdict"), "passed") << outcome;
  EXPECT_EQ(contest.result("examplelate", "late_percent"), "25");
  EXPECT_THAT(contest.read("c/results/grades.csv"),
              AllOf(HasSubstr("Points Possible,,,100.00\nexampleabsent,9004,,0.00\n"),
                    HasSubstr("examplefirst,9001,,")));
  EXPECT_THAT(contest.read("c/results/copies.csv"),
              AllOf(HasSubstr("examplecopier"), HasSubstr("examplelate"), Not(HasSubstr("examplefirst"))));
  contest.hold("--kit kit");
  EXPECT_THAT(contest.read("kit/starters/A.c"),
              HasSubstr("void square_dgemm(int n, double* a, double* b, double* c) {"));
  EXPECT_FALSE(fs::exists(contest.path() / "kit/staff"));
}

}  // namespace
}  // namespace podium::driver
