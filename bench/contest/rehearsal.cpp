// `podium judge --contest DIR FILE...`: judges files under a contest's public rules, and enters nothing.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bench/judge/rehearsal_hook.hpp"
#include "harness/base/atomic_file.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/temporary_folder.hpp"
#include "harness/contest/feedback.hpp"
#include "harness/contest/grades.hpp"
#include "harness/contest/team_folder.hpp"
#include "harness/core/registry.hpp"
#include "harness/judge/language.hpp"
#include "harness/results/results_file.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

/// A file from the command line, or from a folder there, as the contest would take it.
struct Placed {
  std::string shown;
  Entry entry;
  Placement placement;
};

/// A folder is read like a team's, and `notes` say what was wrong with it.
std::vector<Placed> read_entries(const Contest& contest, const std::vector<std::string>& files,
                                 std::vector<std::string>& notes) {
  std::vector<Placed> all;
  for (const std::string& named : files) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(named, ignored);
    const TeamFolder found =
        is_folder ? find_entries(contest, named) : TeamFolder{{read_entry(contest, named)}};
    notes.insert(notes.end(), found.faults.begin(), found.faults.end());
    if (found.entries.empty())
      notes.push_back(named + " holds no source file, which must end in " +
                      source_extensions(contest.rules.takes_python()));
    for (const Entry& entry : found.entries) {
      Placed one{is_folder ? (fs::path(named) / entry.file).string() : named, entry,
                 place_entry(contest, entry.file, entry.sources)};
      if (!one.placement.problems.empty()) {
        all.push_back(std::move(one));
        continue;
      }
      notes.push_back(fmt::format("{}: {}", one.shown, one.placement.obstacle));
      if (!is_folder) throw UsageError(notes.back());
    }
  }
  return all;
}

/// Adds the entry's section to the document, and its records to `all`.
Rehearsed judge_entry(const Contest& contest, Referee& referee, const ContestProblem& problem,
                      const Placed& one, Document& document, Run& all) {
  const std::string stem = fs::path(one.shown).stem();
  const std::string name = stem + (stem == problem.baseline_name ? "#2" : "");
  Finding refusal{Verdict::unsupported, one.placement.obstacle};
  if (refusal.reason.empty()) refusal = {Verdict::skipped, referee.obstacle(one.entry.file)};
  Run run{.records = {untimed_record(problem, problem.public_tasks.front(), name, refusal)}};
  Rehearsed found{.problem = &problem};
  if (refusal.reason.empty()) {
    const TemporaryFolder copy;
    const Source source = problem.source_of(name, copy.path(), one.entry.file, one.entry.sources);
    const std::vector<Compiled> compiled = referee.compile({&source, 1});
    run = referee.judge(problem, compiled.front());
    if (contest.rules.gradescope_hidden && run.records.back().verdict == Verdict::passed)
      found.hidden =
          outcome_of(referee.race(problem, problem.hidden_tasks, compiled).records, name, Timed::apart);
  }
  for (Record& record : run.records) {
    if (record.variant == name && !record.source.empty()) record.source = one.shown;
    all.records.push_back(record);
  }
  found.outcome = outcome_of(run.records, name, Timed::apart);
  const std::string title =
      fmt::format("{} for problem {}, {}: {}{}", one.shown, problem.letter, problem.name,
                  found.outcome.verdict == Verdict::passed ? "passed, " : "", summary_of(found.outcome));
  found.report = as_terminal_text(document.sections.emplace_back(judgement_section(title, run, name)));
  return found;
}

int rehearse(const std::string& folder, const std::vector<std::string>& files, const GpuOptions& gpu,
             const std::string& out) {
  catch_interrupts();
  const TemporaryFolder scratch;
  Contest contest = load_contest(folder, scratch.path());
  // Each entry is compiled from a fresh copy, which no later run would find in a cache.
  contest.build_rules.cache = scratch.path();
  Document document{.title = contest.rules.name + ": rehearsal"};
  const std::vector<Placed> entries = read_entries(contest, files, document.warnings);

  Testbed testbed(testbed_for(contest, gpu.testbed));
  Referee referee(contest, testbed, begin_run(testbed, gpu));
  Run all = referee.stamp();
  document.summary = fmt::format("Timed at the public sizes on {}. It is no attempt.", referee.machine());
  std::vector<Rehearsed> results;
  for (const Placed& one : entries) {
    for (const ContestProblem* problem : one.placement.problems)
      results.push_back(judge_entry(contest, referee, *problem, one, document, all));
  }
  std::fputs(as_terminal_text(document).c_str(), stdout);
  if (!out.empty()) {
    write_results(all, fs::path(out) / "results.json");
    write_atomically(fs::path(out) / "gradescope/results.json",
                     gradescope_json(contest, results, fmt::to_string(fmt::join(document.warnings, "\n"))));
  }
  const auto passed = [](const Rehearsed& result) { return result.outcome.verdict == Verdict::passed; };
  return !results.empty() && std::ranges::all_of(results, passed) ? 0 : 1;
}

const Register<Rehearsal> registration({rehearse});

}  // namespace
}  // namespace podium::contest
