// The ledger, and what gets into it from the teams' folders.
#include "harness/contest/ledger.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "harness/base/atomic_file.hpp"
#include "harness/base/read_file.hpp"
#include "harness/contest/intake.hpp"
#include "tests/program/driver.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Ledgers : public testing::Test {
 protected:
  void submit(const std::string& path, const std::string& text) const {
    write_atomically(submissions / path, text);
  }

  void deliver(const std::string& path, int hours_ago) const {
    submit(path, path);
    fs::last_write_time(submissions / path, start - std::chrono::hours(hours_ago));
  }

  std::deque<Attempt> take() {
    Ledger ledger(folder);
    intake = take_submissions(submissions, {.rules = rules}, ledger);
    return ledger.attempts();
  }

  [[nodiscard]] std::string kept(const Attempt& attempt, const std::string& file) const {
    return read_file(Ledger(folder).folder_of(attempt) / file);
  }

  fs::file_time_type start = fs::file_time_type::clock::now();
  driver::Sandbox box;
  fs::path submissions = box.path() / "submissions";
  fs::path folder = box.path() / "ledger";
  Rules rules;
  Intake intake;
};

TEST_F(Ledgers, KeepEveryVersionOnce) {
  submit("t/a.c", "abc");
  take();
  const std::string before = box.read("ledger/ledger.jsonl");
  submit("t/a.c", "abc");
  EXPECT_EQ(take().size(), 1);
  submit("t/a.c", "second");
  take();
  fs::remove_all(submissions / "t");
  const auto attempts = take();

  ASSERT_EQ(attempts.size(), 2);
  EXPECT_EQ(attempts[0].hash, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(kept(attempts[0], "a.c"), "abc");
  EXPECT_EQ(kept(attempts[1], "a.c"), "second");
  EXPECT_TRUE(box.read("ledger/ledger.jsonl").starts_with(before));
  EXPECT_TRUE(intake.teams.contains("t"));
}

TEST_F(Ledgers, TakeEveryLanguageThatTheJudgeDoes) {
  for (const char* file : {"t/a.c", "t/a.cc", "t/a.cpp", "t/a.cxx", "t/a.cu"}) submit(file, file);
  EXPECT_EQ(take().size(), 5);
}

TEST_F(Ledgers, AnIncludedFileIsPartOfItsEntry) {
  submit("t/a.c", "#include \"lib/x.h\"\n#include \"part.c\"");
  submit("t/b.c", "alone");
  submit("t/part.c", "part");
  submit("t/lib/x.h", "#include \"y.h\"");
  submit("t/lib/y.h", "one");
  EXPECT_EQ(take().size(), 2);
  EXPECT_TRUE(intake.warnings.empty());
  submit("t/lib/y.h", "two");
  const auto attempts = take();
  ASSERT_EQ(attempts.size(), 3);
  EXPECT_EQ(attempts[2].file, "a.c");
  EXPECT_EQ(kept(attempts[2], "lib/y.h"), "two");
}

TEST_F(Ledgers, AHeaderMayIncludeOneFromTheTopFolder) {
  submit("t/a.c", "#include \"lib/x.h\"");
  submit("t/lib/x.h", "#include \"config.h\"");
  submit("t/config.h", "top");
  const auto attempts = take();
  EXPECT_EQ(Ledger(folder).sources_of(attempts.at(0)).included.at("config.h"), "top");
  EXPECT_TRUE(intake.warnings.empty());
}

TEST_F(Ledgers, OneTextUnderTwoNamesIsNoDamageButAChangedFileIs) {
  const std::string text = "#if 0\n#include \"a.c\"\n#endif\n";
  submit("t/a.c", text);
  submit("u/b.c", text);
  const auto attempts = take();
  for (const Attempt& attempt : attempts) EXPECT_EQ(Ledger(folder).sources_of(attempt).text, text);
  write_atomically(Ledger(folder).folder_of(attempts.at(1)) / "b.c", "changed");
  EXPECT_THAT([&] { return Ledger(folder).sources_of(attempts.at(1)); },
              ThrowsMessage<UsageError>(HasSubstr("damaged")));
}

TEST_F(Ledgers, AFileIsEnteredAgainWhenItIsDeliveredAfterAStrayOneWasRemoved) {
  deliver("t/a.c", 4);
  deliver("t/stray.c", 3);
  take();
  deliver("t/a.c", 2);
  EXPECT_EQ(take().size(), 2);
  fs::remove(submissions / "t/stray.c");
  EXPECT_EQ(take().back().file, "a.c");
  deliver("t/a.c", 1);
  EXPECT_EQ(take().size(), 3);
}

TEST_F(Ledgers, AFreshCopyOfAFolderRevivesNoReplacedFile) {
  deliver("t/v1.c", 4);
  deliver("t/notes.c", 3);
  deliver("t/v2.c", 2);
  take();
  fs::remove(submissions / "t/notes.c");
  for (const char* file : {"t/v1.c", "t/v2.c"}) deliver(file, 1);
  EXPECT_EQ(take().size(), 3);
}

TEST_F(Ledgers, TakeNothingFromOutsideATeamsFolder) {
  box.write("secret", "hidden sizes");
  submit("t/a.c", "#include \"../../secret\"\n#include \"link.h\"");
  submit("t/notes.txt", "");
  submit("loose.c", "");
  fs::create_symlink(box.path() / "secret", submissions / "t/link.h");
  fs::create_symlink(box.path() / "secret", submissions / "t/b.c");
  ASSERT_EQ(take().size(), 1);
  for (const auto& file : fs::recursive_directory_iterator(folder)) {
    if (!file.is_directory()) {
      EXPECT_NE(read_file(file), "hidden sizes");
    }
  }
  EXPECT_THAT(intake.teams.at("t"), Contains(HasSubstr("b.c: it is a link")));
  EXPECT_THAT(intake.teams.at("t"), Contains(HasSubstr("notes.txt was left out")));
  EXPECT_THAT(intake.warnings, Contains(HasSubstr("loose.c was left out")));
}

TEST_F(Ledgers, NamesThatAreNotUnicodeStayApart) {
  submit("Jos\xe9/a\xe9.c", "x");
  submit("Jos\xe8/a.c", "x");
  take();
  EXPECT_EQ(take().size(), 2);
  EXPECT_EQ(intake.teams.size(), 2);
}

TEST_F(Ledgers, SurviveALineThatWasCutShort) {
  submit("t/a.c", "1");
  take();
  std::ofstream(folder / "ledger.jsonl", std::ios::app) << R"({"schema": 1, "event": "att)";
  submit("t/a.c", "2");
  take();
  EXPECT_EQ(take().size(), 2);

  std::ofstream(folder / "ledger.jsonl", std::ios::app) << "damage\n";
  EXPECT_THAT([&] { take(); }, ThrowsMessage<UsageError>(HasSubstr("ledger.jsonl, line 3")));
}

TEST_F(Ledgers, NoteADisqualificationOnceAndKeepTheEvidence) {
  submit("t/a.c", "1");
  rules.teams["t"].disqualified = "copied";
  take();
  take();
  rules.teams.clear();
  EXPECT_EQ(take().size(), 1);
  const std::string events = box.read("ledger/ledger.jsonl");
  EXPECT_EQ(driver::occurrences(events, "copied"), 1);
  EXPECT_EQ(driver::occurrences(events, "reinstated"), 1);
}

TEST_F(Ledgers, TakeABackdatedFileWithAWarning) {
  rules.deadline = now() - std::chrono::hours(1);
  submit("t/a.c", "1");
  take();
  fs::last_write_time(submissions / "t/a.c", fs::file_time_type::clock::now() - std::chrono::hours(2));
  EXPECT_EQ(take().size(), 2);
  EXPECT_THAT(intake.warnings, Contains(HasSubstr("t/a.c is dated before the deadline, but was not there")));
}

}  // namespace
}  // namespace podium::contest
