// contest.json, and what is read from an entry's text.
#include "harness/contest/rules.hpp"

#include <gmock/gmock.h>

#include "harness/base/error.hpp"
#include "harness/contest/source_text.hpp"

namespace podium::contest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string one_problem = R"("problems": [{"problem": "gemm", "public": [64]}])";

constexpr std::string_view everything = R"({
  "schema": 1, "name": "Año 2",  // Comments are allowed.
  "problems": [
    {"letter": "b", "problem": "gemm", "types": "f64", "public": [64, "8x9x10"], "hidden": ["977"], "baseline": "openblas"},
    {"letter": "Z", "file": "own/p.cpp", "public": 8}
  ],
  "limits": {"call_s": 2.5, "memory_mib": 512},
  "flags": {"host": ["-O2"], "cuda": "--use_fast_math"},
  "libraries": ["cublas"],
  "scoring": {"method": "points", "cap": 20, "free_attempts": 3, "penalty": 0.5},
  "counts": "best",
  "deadline": "2026-07-01 01:30+02:00",
  "teams": {"a b": {"affiliation": "Murcia", "disqualified": "copied"}}
})";

std::string complaint(const std::string& text) {
  try {
    parse_rules(text, "contest.json");
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

void expect_public_parts(const Rules& rules) {
  EXPECT_EQ(rules.name, "Año 2");
  ASSERT_EQ(rules.problems.size(), 2);
  EXPECT_EQ(rules.problems[0].letter, "B");
  EXPECT_EQ(rules.problems[0].types.at(0).text, "f64");
  EXPECT_EQ(rules.problems[0].public_sizes.at(1).text, "8x9x10");
  EXPECT_EQ(rules.problems[0].baseline.text, "openblas");
  EXPECT_TRUE(rules.problems[1].is_file);
  EXPECT_EQ(rules.problems[1].baseline.text, "sequential");
  EXPECT_EQ(rules.limits.call_s, 2.5);
  EXPECT_EQ(rules.limits.memory_mib, 512);
  EXPECT_THAT(rules.host_flags, ElementsAre("-O2"));
  EXPECT_THAT(rules.cuda_flags, ElementsAre("--use_fast_math"));
  EXPECT_EQ(rules.libraries.at(0).text, "cublas");
  EXPECT_EQ(rules.scoring.cap, 20);
  EXPECT_EQ(rules.scoring.free_attempts, 3);
  EXPECT_EQ(rules.scoring.penalty, 0.5);
  EXPECT_EQ(rules.counts, Counts::best);
  EXPECT_EQ(moment_text(rules.deadline.value()), "2026-06-30T23:30:00Z");
}

TEST(Rules, AreReadInFull) {
  const Rules rules = parse_rules(everything, "contest.json");
  expect_public_parts(rules);
  EXPECT_EQ(rules.problems[0].hidden_sizes.at(0).text, "977");
  EXPECT_EQ(rules.problems[0].hidden_sizes.at(0).place.line, 4);
  EXPECT_EQ(rules.team("a b").disqualified, "copied");
}

TEST(Rules, TheTeamsCopyLacksOnlyTheSecrets) {
  const std::string text = public_rules_json(parse_rules(everything, "contest.json"));
  expect_public_parts(parse_rules(text, "copy"));
  EXPECT_THAT(text, Not(HasSubstr("977")));
  EXPECT_THAT(text, Not(HasSubstr("copied")));
}

TEST(Rules, AWindowsEditorChangesNothing) {
  std::string utf16 = "\xff\xfe";
  for (const char c : "{\r\n" + one_problem + "\r\n}") utf16 += {c, '\0'};
  EXPECT_EQ(parse_rules(utf16, "contest.json").problems.at(0).public_sizes.at(0).place.line, 2);
}

TEST(Rules, AComplaintNamesTheLineAndTheKey) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("scorring": 1)", "line 3, key 'scorring': unknown key"},
      {R"("schema": 2)", "line 3, key 'schema': must be 1"},
      {"\"limits\": {\n\"call_s\": -1\n}", "line 4, key 'limits.call_s': must be a number from"},
      {R"("limits": {"memory_mib": 1.5})", "line 3, key 'limits.memory_mib': must be a whole number"},
      {R"("counts": "first")", R"(line 3, key 'counts': must be "last" or "best", not "first")"},
      {R"("scoring": {"method": "geomean", "cap": 3})", "line 3, key 'scoring.cap': applies only"},
      {R"("deadline": "2026-06-30T12:00")",
       "line 3, key 'deadline': \"2026-06-30T12:00\" is not a date, a time and a zone"},
      {R"("deadline": "2026-02-30T12:00Z")", "line 3, key 'deadline'"},
      {R"("flags": {"host": ["-O2 -g"]})", "line 3, key 'flags.host[0]': give each flag on its own"},
      {R"("teams": {"x": {"disqualified": true}})", "line 3, key 'teams.x.disqualified': must be the reason"},
      {R"("late": {"percent_per_day": 200})",
       "line 3, key 'late.percent_per_day': must be a number from 0 to 100"},
      {R"("teams": {"x": {"submitted": "2026-06-30T12:00Z"}})",
       "line 3, key 'teams.x.submitted': means nothing"},
      {R"("scoring": "marks")", "line 2, key 'problems[0].problem': this problem needs \"marks\""},
      {one_problem, "line 3, key 'problems': the key stands twice"},
      {R"("name": Spring)", "line 3, key 'name': not valid JSON"},
      {"\"name\": \"a\"\n\"counts\": \"last\"", "line 4, key 'name': not valid JSON after this key"},
      {"\"name\": " + std::string(100, '['), "line 3, key 'name[0][0]"},
  };
  const std::string start = "{\n" + one_problem + ",\n";
  for (const auto& [member, expected] : cases)
    EXPECT_THAT(complaint(start + member + "\n}"), StartsWith("contest.json, " + expected));

  EXPECT_THAT(complaint("{\"problems\": [\n{\"problem\": \"gemm\"}]}"),
              HasSubstr("line 2, key 'problems[0]': the key 'public' is missing"));
  EXPECT_THAT(complaint(R"({"problems": [{"file": "../p.cpp", "public": 1}]})"),
              HasSubstr("must lie in the contest's folder"));
  EXPECT_THAT(
      complaint(
          R"({"problems": [{"problem": "a", "public": 1}, {"letter": "a", "problem": "b", "public": 1}]})"),
      HasSubstr("key 'problems[1].letter': another problem has the letter A"));
  EXPECT_THAT(complaint(""), HasSubstr("line 1: not valid JSON"));
  EXPECT_THAT(complaint("[]"), HasSubstr("must be an object"));
}

TEST(Moments, TakeTheFormsOfRfc3339) {
  for (const char* text : {"2026-06-30T23:30:00Z", "2026-06-30t23:30:00.75z", "2026-07-01 01:30 +0200",
                           "2026-06-30T18:00-05:30"})
    EXPECT_EQ(moment_text(read_moment(parse_json('"' + std::string(text) + '"', "x"))),
              "2026-06-30T23:30:00Z");
  for (const char* text : {R"("26-06-30T23:30Z")", R"("2026-06-30")", R"("2026-06-30T24:30Z")"})
    EXPECT_THROW(read_moment(parse_json(text, "x")), UsageError) << text;
}

TEST(Header, HasItsKeysOnOneLineOrMany) {
  for (const std::string_view source : {
           "/* CPP_CONTEST=spring 2015 CPP_PROBLEM=B CPP_LANG=C+OPENMP CPP_PROCESSES_PER_NODE=saturno 1 */ "
           "int x;",
           "/*\r\nCPP_CONTEST=spring "
           "2015\r\nCPP_PROBLEM=b\r\nCPP_LANG=C+OpenMP\r\nCPP_PROCESSES_PER_NODE=saturno 1\r\n*/",
           "\xef\xbb\xbf// Ours.\n/**\n * CPP_LANG = C + OPENMP\n * CPP_PROBLEM=B\n */\n// "
           "CPP_CONTEST=spring 2015\n"
           "/*CPP_PROCESSES_PER_NODE=saturno 1*/",
       }) {
    const Header header = read_header(source);
    EXPECT_EQ(header.contest, "spring 2015") << source;
    EXPECT_EQ(header.problem, "B") << source;
    EXPECT_EQ(header.language, "C+OPENMP") << source;
    EXPECT_EQ(header.processes, "saturno 1") << source;
  }
  EXPECT_EQ(read_header("int x;\n/* CPP_PROBLEM=B */").problem, "");
}

TEST(Header, NamesALanguageThatCanRun) {
  EXPECT_EQ(language_obstacle({.language = "CUDA"}, true), "");
  EXPECT_EQ(language_obstacle({.language = "C+OPENMP"}, false), "");
  EXPECT_EQ(language_obstacle({}, false), "");
  EXPECT_THAT(language_obstacle({.language = "C+OPENMP+MPI"}, false), HasSubstr("needs MPI"));
  EXPECT_THAT(language_obstacle({.language = "CUDA"}, false), HasSubstr(".cu"));
  EXPECT_THAT(language_obstacle({.language = "COBOL"}, false), HasSubstr("unknown"));
}

TEST(SourceText, AFunctionIsNamedOnlyInCode) {
  EXPECT_TRUE(mentions("extern \"C\" void gemm_f32(", "gemm_f32"));
  EXPECT_FALSE(
      mentions("// gemm_f32\n/* gemm_f32 */ \"gemm_f32\" my_gemm_f32 gemm_f320 /* gemm_f32", "gemm_f32"));
}

}  // namespace
}  // namespace podium::contest
