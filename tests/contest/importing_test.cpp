// Downloads as Canvas, Moodle and GitHub Classroom give them.
#include "harness/contest/importing.hpp"

#include <gmock/gmock.h>

#include "harness/base/atomic_file.hpp"
#include "harness/contest/intake.hpp"
#include "tests/program/driver.hpp"

#ifdef PODIUM_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

namespace podium::contest {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Files = std::vector<std::pair<std::string, std::string>>;

class Imports : public testing::Test {
 protected:
  /// Returns what the organiser is told.
  std::string import(const std::string& download) {
    Ledger ledger(box.path() / "ledger");
    testing::internal::CaptureStderr();
    try {
      import_download(box.path() / download, submissions, contest, ledger);
    } catch (const UsageError& error) {
      return testing::internal::GetCapturedStderr() + error.what();
    }
    intake = take_submissions(submissions, contest, ledger);
    return testing::internal::GetCapturedStderr();
  }

  /// Each as "TEAM/FILE DATE".
  [[nodiscard]] std::vector<std::string> attempts() const {
    const Ledger ledger(box.path() / "ledger");
    std::vector<std::string> all;
    for (const Attempt& attempt : ledger.attempts())
      all.push_back(attempt.team + "/" + attempt.file + " " + attempt.submitted.text());
    return all;
  }

  void write(const std::string& folder, const Files& files) const {
    for (const auto& [path, text] : files) write_atomically(box.path() / folder / path, text);
  }

  driver::Sandbox box;
  fs::path submissions = box.path() / "submissions";
  Contest contest;
  Intake intake;
};

TEST_F(Imports, KeepCanvasIdsAndMarksAndAddNothingTwice) {
  write("d", {{"doejane_11_900_my_gemm_2.c", "#include \"k.h\""},
              {"doejane_11_901_k-1.h", "k"},
              {"lee_LATE_12_902_a.c", "late"},
              {"lee_13_903_a.c", "namesake"},
              {"wordy_14_text.html", "sorry"}});
  contest.rules.deadline = now() - std::chrono::hours(1);
  EXPECT_THAT(import("d"), HasSubstr("4 teams, of which 4"));
  EXPECT_THAT(attempts(),
              ElementsAre("doejane/my_gemm_2.c on time", "lee_12/a.c marked LATE", "lee_13/a.c on time"));
  EXPECT_EQ(box.read("submissions/doejane/k.h"), "k");
  EXPECT_THAT(intake.warnings, Contains(HasSubstr("lee_12/a.c is late")));
  EXPECT_TRUE(intake.teams.contains("wordy"));

  const std::string events = box.read("ledger/ledger.jsonl");
  EXPECT_THAT(import("d"), HasSubstr("of which 0"));
  EXPECT_EQ(box.read("ledger/ledger.jsonl"), events);
  EXPECT_THAT(intake.warnings, Contains(HasSubstr("lee_12/a.c is late")));

  write("e", {{"smithjane_LATE_11_950_b.c", "new name"}});
  import("e");
  EXPECT_EQ(attempts().back(), "doejane/b.c marked LATE");
  EXPECT_EQ(box.read("submissions/.replaced/doejane/1/k.h"), "k");
}

TEST_F(Imports, ReadEachOfMoodlesLayouts) {
  write("d", {{"José Núñez_7_assignsubmission_file_/a.c", "1"},
              {"José Núñez_7_assignsubmission_onlinetext_/onlinetext.html", ""},
              {"Bo Li_8_assignsubmission_file/src/a.c", "2"},
              {"Al_9_assignsubmission_file_my_a.c", "3"}});
  contest.rules.deadline = now() - std::chrono::hours(1);
  import("d");
  EXPECT_THAT(attempts(),
              ElementsAre("Al/my_a.c no date", "Bo Li/src/a.c no date", "José Núñez/a.c no date"));
  EXPECT_THAT(intake.warnings, Contains(HasSubstr("no date for 3 teams")));
}

TEST_F(Imports, LeaveAFolderOfTheOrganisersAlone) {
  write("submissions", {{"t/a.c", "by hand"}});
  write("d", {{"t/a.c", "imported"}, {"u/a.c", "u"}});
  fs::create_symlink(submissions / "t/a.c", box.path() / "d/u/link.c");
  EXPECT_THAT(import("d"),
              AllOf(HasSubstr("t was refused"), HasSubstr("u/link.c was refused: it is a link")));
  EXPECT_EQ(box.read("submissions/t/a.c"), "by hand");
  EXPECT_FALSE(fs::exists(submissions / "u/link.c"));
  EXPECT_THAT(import("submissions"), HasSubstr("need no import"));
  EXPECT_THAT(import("none"), HasSubstr("cannot read"));
}

#ifdef PODIUM_HAS_LIBARCHIVE

/// A text that begins with "->" makes a link.
std::string packed(const Files& files, const char* format = "zip") {
  std::string bytes(std::size_t{1} << 20U, '\0');
  std::size_t used = 0;
  archive* const writer = archive_write_new();
  archive_write_set_format_by_name(writer, format);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [path, text] : files) {
    archive_entry* const entry = archive_entry_new();
    const bool is_link = text.starts_with("->");
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_mode(entry, (is_link ? AE_IFLNK : AE_IFREG) | 0644U);
    archive_entry_set_size(entry, is_link ? 0 : static_cast<la_int64_t>(text.size()));
    if (is_link) archive_entry_set_symlink(entry, text.substr(2).c_str());
    archive_write_header(writer, entry);
    if (!is_link) archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

TEST_F(Imports, UnpackArchivesAndRefuseTheirBadMembersByName) {
  const std::string large(std::size_t{3} << 20U, ' ');
  const std::string outside = box.path() / "absolute.c";
  box.write("d.zip", packed({{"a_1_1_hw.zip", packed({{"hw/a.c", "a"},
                                                      {"../../up.c", ""},
                                                      {outside, ""},
                                                      {"hw/link.h", "->../../ledger"},
                                                      {"__MACOSX/hw/._a.c", ""}})},
                             {"b_2_2_bomb.zip", packed({{"first.c", "b"}, {"zeros", large}})},
                             {"b_2_3_b.c", "b"},
                             {"c_3_4_hw.zip", packed({{"inner.tar", packed({{"./c.c", "c"}}, "pax")}})},
                             {"d_4_5_broken.zip", "no archive"},
                             {"e_5_6_data.bin", large},
                             {"../outer.c", ""}}));
  contest.rules.limits.import_mib = 2;
  const std::string told = import("d.zip");
  EXPECT_THAT(attempts(), ElementsAre("a/hw/a.c on time", "b/b.c on time", "c/c.c on time"));
  EXPECT_EQ(intake.teams.size(), 5);
  for (const char* refusal :
       {"../../up.c in hw.zip was refused: its path leaves",
        "absolute.c in hw.zip was refused: its path leaves", "hw/link.h in hw.zip was refused: it is a link",
        "bomb.zip was refused: a team's files may have 2 MiB", "broken.zip was refused",
        "data.bin was refused: a team's files may", "../outer.c was refused"})
    EXPECT_THAT(told, HasSubstr(refusal));
  EXPECT_FALSE(fs::exists(outside) || fs::exists(box.path() / "up.c") ||
               fs::exists(submissions / "b/first.c"));

  box.write("cut.zip", "PK");
  EXPECT_THAT(import("cut.zip"), HasSubstr("cannot read"));
}

TEST_F(Imports, TakeAClonesLastCommitInTimeAndRunNothingOfIt) {
  if (box.run("git --version").status != 0) GTEST_SKIP() << "git is not installed";
  box.write("make.sh", R"(set -e
export HOME=$PWD GIT_CONFIG_NOSYSTEM=1
trap=$PWD/trap
printf '#!/bin/sh\ntouch "%s"\n' "$PWD/ran" >trap
chmod +x trap
git init -q d/empty
git init -q d/t
cd d/t
printf '* filter=trap export-ignore\n' >.gitattributes
for day in 1 2 5; do
  echo $day >a.c
  git add .
  GIT_COMMITTER_DATE=2020-01-0${day}T12:00:00Z git -c user.name=t -c user.email=t@example.org commit -qm $day
done
echo uncommitted >a.c
for key in core.fsmonitor core.pager filter.trap.smudge filter.trap.clean tar.tar.command; do git config $key "$trap"; done
mkdir -p .git/hooks
for hook in post-checkout post-index-change reference-transaction; do cp "$trap" .git/hooks/$hook; done
)");
  ASSERT_EQ(box.run("sh make.sh").status, 0);
  contest.rules.deadline = read_moment(parse_json(R"("2020-01-03T00:00Z")", ""));
  for (int repeat = 0; repeat < 2; ++repeat) {
    EXPECT_THAT(import("d"), HasSubstr("empty was refused: it has no commit"));
    EXPECT_THAT(attempts(),
                ElementsAre("t/a.c 2020-01-02T12:00:00Z (claimed)", "t/a.c 2020-01-05T12:00:00Z (claimed)"));
  }
  EXPECT_EQ(box.read("submissions/t/a.c"), "5\n");
  EXPECT_FALSE(fs::exists(box.path() / "ran"));
}

#else

TEST_F(Imports, SayWhatToInstallForArchives) {
  box.write("d.zip", "");
  Ledger ledger(box.path() / "ledger");
  EXPECT_THAT([&] { import_download(box.path() / "d.zip", submissions, contest, ledger); },
              testing::ThrowsMessage<MachineError>(HasSubstr("libarchive-dev")));
}

#endif

}  // namespace
}  // namespace podium::contest
