#include "harness/contest/grades.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "harness/base/unicode.hpp"
#include "harness/contest/leaderboard.hpp"
#include "harness/contest/scoring.hpp"
#include "harness/report/csv_text.hpp"

namespace podium::contest {
namespace {

/// Canvas drops a column, or takes a row for another kind, if it finds these words with their capitals.
std::string canvas_text(std::string text) {
  for (const std::string_view words :
       {"Current Score", "Current Points", "Current Grade", "Final Score", "Final Points", "Final Grade",
        "Override Score", "Override Grade", "Points Possible"}) {
    for (std::size_t at = 0; (at = text.find(words, at)) != std::string::npos;) {
      char& initial = text[at + words.find(' ') + 1];
      initial = static_cast<char>(std::tolower(initial));
    }
  }
  return csv_text(text);
}

/// Without marks, a right answer is worth the problem's weight.
Marking marking_of(const ContestProblem& problem) {
  Marking marking = problem.marking;
  if (marking.marks.empty()) marking.marks = {{.marks = 1}};
  return marking;
}

struct Test {
  std::string name;
  double score = 0;
  double most = 0;
  std::string output;
  bool is_hidden = false;
};

/// Where the hidden sizes decide, the public ones are shown at once and give nothing.
void add_tests(const Rules& rules, const ContestProblem& problem, const Rehearsed& entry,
               std::vector<Test>& tests) {
  const Marking marking = marking_of(problem);
  const std::string name = fmt::format("{}: {}", problem.letter, problem.name);
  const std::string output = entry.report + describe_worth(problem.marking);
  const double time_s = entry.outcome.time_s;
  if (!rules.gradescope_hidden) {
    tests.push_back({name, marks_of(marking, entry.outcome, time_s), most_marks(marking), output});
    return;
  }
  const Outcome hidden = entry.hidden.value_or(entry.outcome);
  tests.push_back({name, 0, 0, output});
  tests.push_back({name + ", at the hidden sizes", marks_of(marking, hidden, time_s), most_marks(marking),
                   summary_of(hidden), true});
}

}  // namespace

std::string grades_csv(const Board& board, const Rules& rules) {
  std::string out = fmt::format("Student,ID,Section,{}\n", canvas_text(board.name));
  if (board.scoring.gives_points()) {
    double most = 0;
    for (const BoardProblem& problem : board.problems) {
      const Marking& marking = problem.marking;
      most += marking.marks.empty() ? board.scoring.cap * marking.weight : most_marks(marking);
    }
    out += fmt::format("Points Possible,,,{:.2f}\n", most);
  }
  std::map<std::string, Standing> teams;
  for (const auto& [team, facts] : rules.teams) teams[team] = {.facts = facts};
  for (const Standing& standing : board.standings) teams[standing.team] = standing;
  for (const auto& [team, standing] : teams) {
    if (standing.facts.withdrawn) continue;
    const bool is_open =
        standing.facts.disqualified.empty() && std::ranges::any_of(standing.cells, &Cell::unjudged);
    const std::string grade = is_open ? "" : fmt::format("{:.2f}", standing.score.value_or(0));
    for (const std::string& id :
         standing.facts.ids.empty() ? std::vector<std::string>(1) : standing.facts.ids)
      out += fmt::format("{},{},,{}\n", canvas_text(team), csv_text(id), grade);
  }
  return out;
}

std::string gradescope_json(const Contest& contest, std::span<const Rehearsed> entries,
                            const std::string& notes) {
  std::vector<Test> tests;
  std::vector<const Rehearsed*> passed;
  const Rehearsed none{.report = "No file enters this problem.\n"};
  for (const ContestProblem& problem : contest.problems) {
    const Rehearsed* last = &none;
    for (const Rehearsed& entry : entries) last = entry.problem == &problem ? &entry : last;
    add_tests(contest.rules, problem, *last, tests);
    if (last->outcome.verdict == Verdict::passed) passed.push_back(last);
  }
  double score = 0;
  for (const Test& test : tests) score += test.score;

  JsonWriter json(2);
  json.object([&] {
    json.field("score", score);
    json.field("output", printable_lines(notes));
    json.key("tests").array(tests, [&](const Test& test) {
      json.object([&] {
        json.field("name", test.name);
        json.field("score", test.score);
        json.field("max_score", test.most);
        json.field("output", test.output);
        json.key("visibility").value(test.is_hidden ? "after_published" : "visible");
      });
    });
    json.key("leaderboard").array(passed, [&](const Rehearsed* entry) {
      json.object([&] {
        json.field("name", "Speed-up of " + entry->problem->letter);
        json.field("value", entry->outcome.speedup.value);
        json.key("order").value("desc");
      });
    });
  });
  return std::move(json).text();
}

}  // namespace podium::contest
