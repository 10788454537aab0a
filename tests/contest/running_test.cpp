// Whole contests, as an organiser and a team meet them.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/card.hpp"
#include "tests/contest/held_contest.hpp"

namespace podium::driver {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Contest, RanksThoseThatPassAndTellsTheOthersWhy) {
  const std::string odd = "Año <b> & \"co\"";
  HeldContest contest(R"("teams": {"slow": {"affiliation": "Murcia"}})");
  contest.submit(odd + "/añade <i>.c", "/* CPP_CONTEST=2015 CPP_PROBLEM=A CPP_LANG=C+OPENMP */\n" + adding());
  contest.submit("slow/add.c", slowly_adding());
  contest.submit("wrong/add.c", adding("if (PUBLIC) c[0] += 1;"));
  contest.submit("crash/add.c", adding("abort();"));
  contest.submit("typo/add.c", adding("misspelt += 1;"));
  contest.submit("mpi/add.c", "/* CPP_PROBLEM=A CPP_LANG=MPI */");
  contest.submit("card/add.cu", "void add_f32();");
  contest.submit("lost/add.c", "/* CPP_PROBLEM=Q */");
  const Outcome outcome = contest.hold();

  EXPECT_EQ(contest.result(odd, "rank"), "1") << outcome;
  EXPECT_EQ(contest.result("slow", "rank"), "2");
  EXPECT_EQ(contest.standing("slow").at("affiliation").string(), "Murcia");
  EXPECT_EQ(contest.result("wrong", "verdict"), "wrong_answer");
  EXPECT_EQ(contest.result("crash", "verdict"), "runtime_error");
  EXPECT_EQ(contest.result("typo", "verdict"), "compile_error");
  EXPECT_EQ(contest.result("mpi", "verdict"), "unsupported");
  EXPECT_THAT(contest.result("mpi", "reason"), HasSubstr("MPI"));
  EXPECT_EQ(contest.result("card", "verdict"), "skipped");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr(odd), HasSubstr("The board is incomplete")));
  EXPECT_EQ(contest.record_holder(), odd);
  EXPECT_EQ(row(contest.results("c/results"), "slow/add").verdict, Verdict::passed);
  EXPECT_THAT(contest.read("c/results/feedback/typo.html"),
              AllOf(HasSubstr("misspelt += 1"), Not(HasSubstr("ledger"))));
  EXPECT_THAT(contest.read("c/results/feedback/lost.html"),
              HasSubstr("CPP_PROBLEM=Q is not in this contest"));
  EXPECT_THAT(contest.read("c/results/feedback/" + odd + ".html"),
              AllOf(HasSubstr("añade &lt;i&gt;.c"), Not(HasSubstr("<b>"))));

  const std::string board = contest.read("c/results/leaderboard.json");
  EXPECT_THAT(contest.hold().err, HasSubstr("To judge: 0. Already judged: 5."));
  EXPECT_EQ(contest.read("c/results/leaderboard.json"), board);
}

TEST(Contest, TimesOnItsKindOfDataAndJudgesAgainWhenThatChanges) {
  HeldContest contest;
  const auto use = [&](const std::string& data) {
    contest.write(
        "c/contest.json",
        R"({"limits": {"sampling_s": 0}, "problems": [{"problem": "gemm", "public": [8], "data": ")" + data +
            "\"}]}");
  };
  use("uniform");
  ASSERT_EQ(contest.run(R"("$podium" new gemm gemm.c)").status, 0);
  contest.submit("a/gemm.c", contest.read("gemm.c"));
  contest.hold();
  use("softmax");
  EXPECT_THAT(contest.hold().err, HasSubstr("To judge: 1."));
  EXPECT_EQ(row(contest.results("c/results"), "a/gemm").data, "softmax");
  EXPECT_THAT(contest.read("c/results/leaderboard.json"), HasSubstr("gemm f32 on softmax data at 8x8x8"));
  contest.hold("--kit kit");
  EXPECT_THAT(contest.read("kit/contest.json"), HasSubstr(R"("data": "softmax")"));
  use("soft");
  EXPECT_THAT(contest.run(R"("$podium" contest c)").err,
              AllOf(HasSubstr("key 'problems[0].data'"), HasSubstr("unknown data 'soft'")));
}

TEST(Contest, JudgesAgainOnlyWhatChanged) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  contest.submit("b/add.c", adding("c[0] += BIAS;"));
  contest.hold();
  EXPECT_EQ(contest.result("b", "verdict"), "compile_error");

  contest.submit("a/add.c", adding("c[0] = -7;"));
  EXPECT_THAT(contest.hold().err, HasSubstr("To judge: 1."));
  EXPECT_EQ(contest.result("a", "verdict"), "wrong_answer");
  EXPECT_EQ(contest.result("a", "attempts"), "2");

  contest.set_rules(R"("counts": "best", "scoring": "points")");
  EXPECT_THAT(contest.hold().err, HasSubstr("To judge: 0."));
  EXPECT_EQ(contest.result("a", "verdict"), "passed");

  contest.set_rules(R"("flags": {"host": ["-DBIAS=1"]})");
  EXPECT_THAT(contest.hold().err, HasSubstr("To judge: 2."));
  EXPECT_EQ(contest.result("b", "verdict"), "wrong_answer");
}

TEST(Contest, ResumesAfterBeingKilled) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  for (const char* team : {"b", "c"}) contest.submit(team + std::string("/add.c"), slowly_adding());
  const pid_t process = contest.start(R"("$podium" contest c)");
  ASSERT_TRUE(eventually([&] { return contest.judgements() > 0; }));
  kill(process, SIGKILL);
  contest.finish();

  const int finished = contest.judgements();
  EXPECT_THAT(contest.hold().err, HasSubstr("To judge: " + std::to_string(3 - finished) +
                                            ". Already judged: " + std::to_string(finished)));
  for (const char* team : {"a", "b", "c"}) {
    EXPECT_EQ(contest.result(team, "verdict"), "passed");
    EXPECT_EQ(contest.result(team, "attempts"), "1");
  }
}

TEST(Contest, AMissingCompilerOrABadFlagIsNoTeamsVerdict) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  const Outcome broken = contest.run(R"(env PATH=/nonexistent "$podium" contest c)");
  EXPECT_EQ(broken.status, 3) << broken;
  contest.set_rules(R"("flags": {"host": ["--no-such-flag"]})");
  const Outcome misruled = contest.run(R"("$podium" contest c)");
  EXPECT_EQ(misruled.status, 2) << misruled;
  EXPECT_THAT(misruled.err, HasSubstr("with the flags in contest.json"));
  EXPECT_EQ(contest.judgements(), 0);
  contest.set_rules("");
  contest.hold();
  EXPECT_EQ(contest.result("a", "verdict"), "passed");
}

TEST(Contest, TheFinalUsesHiddenSizesAndNeverNamesThem) {
  HeldContest contest(R"("scoring": "points")");
  contest.submit("honest/add.c", adding());
  contest.submit("tuned/add.c", adding("if (HIDDEN) c[58] = 12345;"));
  contest.submit("lucky/add.c", adding("if (HIDDEN) usleep(55000);"));
  contest.submit("nosy/add.c", "#include \"" + (contest.path() / "c/contest.json").string() + "\"\n");
  contest.hold();
  EXPECT_EQ(contest.result("tuned", "verdict"), "passed");

  const Outcome final = contest.hold("--final");
  EXPECT_EQ(contest.result("tuned", "verdict"), "wrong_answer");
  EXPECT_EQ(contest.result("tuned", "points"), "0");
  EXPECT_EQ(contest.result("lucky", "rank"), "2");
  EXPECT_EQ(row(contest.results("c/results"), "honest/add").shape, "47x59");
  EXPECT_THAT(final.out, AllOf(HasSubstr("final board"), Not(HasSubstr("47x59"))));
  for (const auto& file : fs::recursive_directory_iterator(contest.path() / "c/results")) {
    if (file.is_directory() || file.path().filename() == "results.json") continue;
    EXPECT_THAT(read_file(file), AllOf(Not(HasSubstr("47x59")), Not(HasSubstr("[58]")))) << file;
  }
  EXPECT_THAT(contest.hold("--final").err, Not(HasSubstr("timing")));

  const std::string board = contest.read("c/results/leaderboard.json");
  contest.hold();
  EXPECT_EQ(contest.read("c/results/final/leaderboard.json"), board);
}

TEST(Contest, AFinalTellsOfAForgedClockButNotItsFigure) {
  HeldContest contest;
  contest.write(
      "c/contest.json",
      R"({"problems": {"problem": "gemm", "public": 8, "hidden": 96}, "limits": {"sampling_s": 0}})");
  const std::string cheats = environment("PODIUM_SOURCES") + "/tests/judge/cpu/";
  contest.submit("t/gemm.c", read_file(cheats + "forged_clock.c"));
  contest.submit("t/gemm.h", read_file(cheats + "gemm.h"));
  contest.hold("--final");
  EXPECT_THAT(contest.read("c/results/leaderboard.json"),
              HasSubstr("on a hidden case: timed by the judge's own clock, which contradicts the … that"));
}

TEST(Contest, AFinalInHeatsPoolsThreeDraws) {
  constexpr int one_more_than_a_heat = 17;
  HeldContest contest;
  contest.write("c/smooth.cpp", read_file(environment("PODIUM_SOURCES") + "/examples/contest/smooth.cpp"));
  contest.write(
      "c/contest.json",
      R"({"problems": {"file": "smooth.cpp", "public": "2x8x1", "hidden": "2x9x1"}, "limits": {"sampling_s": 0}})");
  const std::string entry = R"(void smooth_f64(const double* a, double* b, long rows, long cols, long steps) {
  double old[rows * cols];
  for (long i = 0; i < rows * cols; ++i) b[i] = a[i];
  while (steps-- > 0) {
    for (long i = 0; i < rows * cols; ++i) old[i] = b[i];
    for (long i = cols; i < (rows - 1) * cols; ++i) {
      if ((i + 1) % cols > 1) b[i] = (old[i - cols] + old[i + cols] + old[i - 1] + old[i + 1]) / 4;
    }
  }
)";
  for (int team = 0; team < one_more_than_a_heat; ++team)
    contest.submit(std::to_string(team) + "/s.c", entry + "}");
  contest.submit("tuned/s.c", entry + "if (cols == 9) b[0] = -1; }");
  contest.hold("--final");

  const auto run = contest.results("c/results");
  EXPECT_EQ(row(run, "tuned/s").verdict, Verdict::wrong_answer);
  for (int team = 0; team < one_more_than_a_heat; ++team) {
    EXPECT_GT(row(run, std::to_string(team) + "/s").samples_s.size(), 15);
    EXPECT_EQ(row(run, std::to_string(team) + "/s").heat, std::nullopt);
  }
}

TEST(Contest, ARecordFallsOnlyInARaceAndOutlivesItsFile) {
  HeldContest contest;
  contest.submit("first/add.c", slowly_adding());
  contest.hold();
  EXPECT_EQ(contest.record_holder(), "first");

  fs::remove_all(contest.path() / "c/submissions/first");
  contest.submit("second/add.c", adding());
  EXPECT_THAT(contest.hold().err, HasSubstr("Record of A: timing 2 attempts together"));
  EXPECT_EQ(contest.record_holder(), "second");

  // The fastest on the board is now the slow one, since a change of rules drops the holder's old judgement.
  contest.submit("second/add.c", "broken");
  contest.set_rules(R"("flags": {"host": ["-DNEW"]})");
  EXPECT_THAT(contest.hold().err, HasSubstr("Record of A"));
  EXPECT_EQ(contest.record_holder(), "second");

  contest.set_rules(R"("flags": {"host": ["-DNEW"]}, "teams": {"second": {"disqualified": "copied"}})");
  contest.hold();
  EXPECT_EQ(contest.record_holder(), "first");
}

TEST(Contest, ALateAttemptIsKeptButDoesNotCount) {
  HeldContest contest(R"("deadline": "2020-01-01T00:00:00Z")");
  contest.submit("a/add.c", adding());
  contest.run("touch -d 2019-12-31T23:59:59Z c/submissions/a/add.c");
  contest.hold();
  contest.submit("a/add.c", "broken");
  contest.hold();
  EXPECT_EQ(contest.result("a", "verdict"), "passed");
  EXPECT_EQ(contest.result("a", "attempts"), "1");
  EXPECT_THAT(contest.read("c/results/feedback/a.html"), HasSubstr("after the deadline"));

  contest.submit("a/add.c", adding("/* Backdated. */"));
  contest.run("touch -d 2019-12-01T00:00:00Z c/submissions/a/add.c");
  contest.hold();
  EXPECT_THAT(contest.hold().out, HasSubstr("a/add.c is dated before the deadline, but was not there"));

  contest.set_rules(R"("deadline": "2019-01-01T00:00:00Z")");
  contest.hold();
  EXPECT_THAT(contest.read("c/results/records.csv"), Not(HasSubstr("add f32")));
}

TEST(Contest, AFileEntersOnlyTheProblemThatItIsFor) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  contest.submit("a/notes.c", "int main(void) { return 0; }");
  contest.hold();
  EXPECT_EQ(contest.result("a", "verdict"), "passed");

  contest.write("c/contest.json", R"({"limits": {"sampling_s": 0}, "problems": [
    {"problem": "add", "types": "f32", "public": "8x8"}, {"problem": "sub", "types": "f32", "public": "8x8"},
    {"problem": "sub", "types": "f32", "public": "9x9"}]})");
  contest.submit("both/add.c", adding());
  contest.submit("both/sub.c", "#include \"add.c\"\nvoid sub_f32(void) {}\n");
  contest.submit("b/all.h", "#define NAMES add_f32 sub_f32\n");
  contest.submit("b/one.c", "#include \"all.h\"\n" + adding());
  contest.submit("b/C.c", "#include \"all.h\"\nvoid sub_f32(void) {}\n");
  contest.hold();
  EXPECT_EQ(contest.result("both", "verdict", "A"), "passed");
  EXPECT_EQ(contest.result("b", "file", "A"), "one.c");
  EXPECT_EQ(contest.result("b", "attempts", "A"), "1");
  EXPECT_EQ(contest.result("b", "file", "B"), "");
  EXPECT_EQ(contest.result("b", "file", "C"), "C.c");
}

TEST(Contest, AWithdrawnTeamVanishesAndADisqualifiedOneShowsNoFigures) {
  HeldContest contest;
  contest.submit("misspelt/add.c", adding());
  contest.hold();
  fs::rename(contest.path() / "c/submissions/misspelt", contest.path() / "c/submissions/right");
  EXPECT_THAT(contest.hold().err, HasSubstr("misspelt has no folder"));

  contest.set_rules(R"("teams": {"misspelt": {"withdrawn": true}})");
  const Outcome outcome = contest.hold();
  EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("misspelt")));
  EXPECT_EQ(contest.record_holder(), "right");

  contest.set_rules(R"("teams": {"right": {"disqualified": "copied"}})");
  contest.hold();
  EXPECT_EQ(contest.result("right", "verdict"), "skipped");
  EXPECT_EQ(contest.result("right", "speedup"), "");
}

TEST(Contest, ACompilerThatIsKilledOnceIsNoTeamsVerdict) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  // A sandbox would forget that it has run, so none is in the PATH.
  contest.write("cc", "#!/bin/sh\nPATH='" + environment("PATH") + "' dying='" +
                          (contest.path() / "dying").string() + R"('
export PATH
if [ "$1" != --version ] && rm "$dying" 2>/dev/null; then
  echo 'cc: fatal error: Killed signal terminated program cc1'
  exit 1
fi
exec cc "$@"
)");
  fs::permissions(contest.path() / "cc", fs::perms::owner_all);
  contest.write("dying", "");
  const Outcome outcome = contest.run(R"(env PATH=/nonexistent CC="$PWD/cc" "$podium" contest c)");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_FALSE(fs::exists(contest.path() / "dying"));
  EXPECT_EQ(contest.result("a", "verdict"), "passed");
}

TEST(Contest, ATeamRehearsesWithThePublishedRules) {
  HeldContest contest;
  contest.hold();
  contest.write("tuned.c", adding("if (HIDDEN) abort();"));
  contest.write("wrong.c", adding("if (PUBLIC) c[0] += 1;"));
  const Outcome passed =
      contest.run(R"(env PODIUM_CACHE_DIR=cache "$podium" judge --contest c tuned.c --out out)");
  EXPECT_EQ(passed.status, 0) << passed;
  EXPECT_EQ(row(contest.results(), "tuned").shape, "41x43");
  const Outcome failed =
      contest.run(R"(env PODIUM_CACHE_DIR=cache "$podium" judge --contest c/results/rules wrong.c)");
  EXPECT_EQ(failed.status, 1) << failed;
  EXPECT_THAT(failed.out, HasSubstr("wrong_answer: at f32 41x43"));
  EXPECT_EQ(contest.read("c/ledger/ledger.jsonl"), "");
}

TEST(Contest, InitWritesRulesThatWorkAndBadOnesNameTheirPlace) {
  HeldContest contest;
  EXPECT_EQ(contest.run(R"("$podium" contest --init c)").status, 2);
  EXPECT_EQ(contest.run(R"("$podium" contest --init fresh)").status, 0);
  EXPECT_THAT(contest.run(R"("$podium" contest fresh)").out, HasSubstr("No team has entered yet"));

  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("problem": "gem", "public": 8)", "'problems[0].problem': unknown problem 'gem'"},
      {R"("problem": "gemm", "public": [8, "8x"])", "'problems[0].public[1]': bad size '8x'"},
      {R"("problem": "gemm", "public": 8, "types": "f8")", "'problems[0].types': gemm takes f32"},
      {R"("problem": "gemm", "public": 8, "baseline": "me")", "'problems[0].baseline': unknown variant 'me'"},
      {R"("problem": "solve", "public": "8x2")", "'problems[0].public': an entry's function cannot"},
      {R"("file": "none.cpp", "public": 8)", "'problems[0].file': cannot read"},
  };
  for (const auto& [members, expected] : cases) {
    contest.write("c/contest.json", "{\"problems\": [{\n" + members + "}]}");
    const Outcome outcome = contest.run(R"("$podium" contest c)");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("contest.json, line 2, key " + expected));
  }
}

TEST(Example, RunsWithoutAGpu) {
  HeldContest contest;
  const std::string example = environment("PODIUM_SOURCES") + "/examples/contest";
  const Outcome outcome =
      contest.run(R"("$podium" contest --out c/results --ledger c/ledger ')" + example + "'");
  ASSERT_EQ(outcome.status, 0) << outcome;
  for (const char* letter : {"A", "B", "C"})
    EXPECT_EQ(contest.result("example-openmp", "verdict", letter), "passed") << outcome;
  EXPECT_EQ(contest.result("example-cpu-slow", "verdict"), "passed");
  EXPECT_EQ(contest.result("example-cpu-wrong", "verdict"), "wrong_answer");
  EXPECT_EQ(contest.result("example-cuda-tiled", "verdict"), "skipped");
}

TEST(Card, RunsTheExamplesCudaTeams) {
  HeldContest contest("", true);
  const Outcome empty = contest.run(R"("$podium" contest c --require-gpu)");
  if (empty.status == 3) PODIUM_SKIP_WITHOUT_CARD(empty.err);
  const fs::path example = environment("PODIUM_SOURCES") + "/examples/contest";
  for (const char* file : {"contest.json", "smooth.cpp"})
    contest.write(fs::path("c") / file, read_file(example / file));
  for (const char* file :
       {"example-cuda-tiled/gemm.cu", "example-cuda-tiled/blocks.cu", "example-cuda-tiled/tiles.cuh",
        "example-cuda-naive/gemm.cu", "example-cuda-wrong/gemm.cu"}) {
    contest.submit(file, read_file(example / "submissions" / file));
  }
  const Outcome outcome = contest.hold("--final");
  EXPECT_EQ(contest.result("example-cuda-tiled", "verdict", "A"), "passed") << outcome;
  EXPECT_EQ(contest.result("example-cuda-tiled", "verdict", "B"), "passed");
  EXPECT_EQ(contest.result("example-cuda-naive", "verdict"), "passed");
  EXPECT_EQ(contest.result("example-cuda-wrong", "verdict"), "wrong_answer");
}

TEST(Example, AnOrganisersVerifierDecidesAndMustBeAbleToFail) {
  HeldContest contest;
  std::string problem = read_file(environment("PODIUM_SOURCES") + "/examples/contest/smooth.cpp");
  contest.write("c/contest.json", R"({"problems": {"file": "smooth.cpp", "public": "9x9x2"}})");
  contest.write("c/smooth.cpp", problem);
  contest.submit("copier/s.c",
                 "void smooth_f64(const double* a, double* b, long rows, long cols) {\n"
                 "  for (long i = 0; i < rows * cols; ++i) b[i] = a[i];\n}\n");
  contest.hold();
  EXPECT_EQ(contest.result("copier", "verdict"), "wrong_answer");
  EXPECT_THAT(contest.result("copier", "reason"), AllOf(HasSubstr("3x3x2"), HasSubstr("result[1][1] is")));

  contest.write("c/smooth.cpp", problem.insert(problem.find("return first_difference"), "return \"\";"));
  const Outcome lax = contest.run(R"("$podium" contest c)");
  EXPECT_EQ(lax.status, 2);
  EXPECT_THAT(lax.err, HasSubstr("passes a function that does nothing"));
}

}  // namespace
}  // namespace podium::driver
