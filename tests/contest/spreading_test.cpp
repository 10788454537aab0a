// Shards, their merge, and what is handed to Slurm. scripts/test-slurm tries that on a real one.
#include <gmock/gmock.h>

#include "tests/contest/held_contest.hpp"

namespace podium::driver {
namespace {

using testing::AllOf;
using testing::HasSubstr;

void expect_refusal(HeldContest& contest, const std::string& options, const std::string& reason) {
  const Outcome outcome = contest.run(R"("$podium" contest c )" + options);
  EXPECT_EQ(outcome.status, 2) << options;
  EXPECT_THAT(outcome.err, HasSubstr(reason));
}

TEST(Shards, WithLedgersOfTheirOwnAreMergedWithoutJudgingAgain) {
  HeldContest contest;
  contest.submit("a/add.c", adding());
  contest.submit("b/add.c", slowly_adding());
  contest.submit("c/add.c", adding("abort();"));
  EXPECT_THAT(contest.hold("--shard 1/2 --ledger one --out one").err, HasSubstr("To judge: 2."));
  EXPECT_THAT(contest.hold("--shard 2/2 --ledger two --out two").err, HasSubstr("To judge: 1."));

  expect_refusal(contest, "--merge", "holds no finished share");
  expect_refusal(contest, "--merge one", "share 2/2 is missing");
  expect_refusal(contest, "--merge one two one", "are both share 1");
  const std::string marker = "two/shares/2-of-2/share.json";
  const std::string share = contest.read(marker);
  contest.write(marker, std::string(share).insert(share.find("none"), "H100, not "));
  expect_refusal(contest, "--merge one two", "gpu is 'H100, not none' there and 'none' here");
  contest.write(marker, share);
  contest.set_rules(R"("counts": "best")");
  expect_refusal(contest, "--merge one two", "another contest.json");
  contest.set_rules("");
  EXPECT_EQ(contest.judgements(), 0);

  const Outcome merged = contest.hold("--merge one two");
  EXPECT_THAT(merged.err, HasSubstr("To judge: 0. Already judged: 3."));
  EXPECT_TRUE(contest.board().at("final").boolean());
  EXPECT_EQ(contest.result("b", "rank"), "2");
  EXPECT_EQ(contest.result("c", "verdict"), "runtime_error");
}

TEST(Shards, MustBeNamedProperly) {
  HeldContest contest;
  for (const char* share : {"0/2", "3/2", "1", "1/", "a/b", "1/2/3"})
    expect_refusal(contest, std::string("--shard ") + share, "is not I/N");
  expect_refusal(contest, "--shard 1/2 --final", "excludes");
  expect_refusal(contest, "other", "only --merge takes shares");
}

TEST(Shards, GoToSlurmAsAnArrayWithADependentMerge) {
  HeldContest contest;
  contest.write("sbatch", "#!/bin/sh\necho \"$@\" >>calls\necho 'sbatch: a warning'\necho '77;cluster'\n");
  contest.run("chmod +x sbatch");
  const std::string command =
      R"(env PATH="$PWD:$PATH" "$podium" contest c --slurm 2 --sbatch=--gpus=1 --out "it's 5%")";
  const Outcome outcome = contest.run(command);
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(contest.read("calls"),
              AllOf(HasSubstr("--gpus=1 --array=1-2"), HasSubstr("--gpus=1 --dependency=afterok:77 "),
                    HasSubstr("5%%/slurm")));

  for (const char* task : {"1", "2"})
    EXPECT_EQ(contest.run(std::string("env SLURM_ARRAY_TASK_ID=") + task + R"( sh "it's 5%/slurm/shard.sh")")
                  .status,
              0);
  EXPECT_THAT(contest.run(R"(sh "it's 5%/slurm/merge.sh")").out, HasSubstr("final board"));

  contest.write("sbatch", "#!/bin/sh\necho 'no such partition'\nexit 1\n");
  const Outcome refused = contest.run(command);
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, HasSubstr("no such partition"));
}

TEST(Shards, AskSlurmForWhatTheOptionsLeaveOpen) {
  HeldContest contest;
  contest.write("sbatch", "#!/bin/sh\necho \"$@\" >>calls\necho 77\n");
  contest.run("chmod +x sbatch");
  for (const auto& [options, asked] : std::map<std::string, std::string>{
           {"", "--exclusive --mem=0"},
           {"--sbatch=--mem-bind=local", "--exclusive --mem=0 --mem-bind=local"},
           {"--sbatch=--exclusive", "--mem=0 --exclusive"},
           {"--sbatch=--mem-per-cpu=2G", "--exclusive --mem-per-cpu=2G"},
           {"--sbatch=--exclusive=user", "--exclusive=user"},
           {"--require-gpu --sbatch=-s", "--gres=gpu:1 -s"},
           {"--require-gpu --sbatch=-G2", "--exclusive --mem=0 -G2"},
           {"--device 2", "--exclusive --mem=0 --gres=gpu:3"}}) {
    contest.write("calls", "");
    contest.run(R"(env PATH="$PWD:$PATH" "$podium" contest c --slurm 2 )" + options);
    EXPECT_THAT(contest.read("calls"), AllOf(HasSubstr("podium-shard " + asked + " --array"),
                                             HasSubstr("podium-merge " + asked + " --dependency")));
  }
}

}  // namespace
}  // namespace podium::driver
