// `podium judge --contest DIR FILE...`: judges files under a contest's public rules, and enters nothing.
#include <fmt/format.h>

#include "bench/judge/rehearsal_hook.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/temporary_folder.hpp"
#include "harness/contest/feedback.hpp"
#include "harness/contest/referee.hpp"
#include "harness/core/registry.hpp"
#include "harness/results/results_file.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

std::string entry_name(const fs::path& file, const ContestProblem& problem) {
  return file.stem().string() + (file.stem() == problem.baseline->name ? "#2" : "");
}

Run judge_file(Referee& referee, const ContestProblem& problem, const fs::path& file,
               const std::string& obstacle) {
  const std::string name = entry_name(file, problem);
  Finding refusal{Verdict::unsupported, obstacle};
  if (obstacle.empty()) refusal = {Verdict::skipped, referee.obstacle(file)};
  if (!refusal.reason.empty())
    return {.records = {untimed_record(problem, problem.public_tasks.front(), name, refusal)}};
  const Source source{.name = name, .path = file};
  return referee.judge(problem, referee.compile({&source, 1}).front());
}

int rehearse(const std::string& folder, const std::vector<std::string>& files, const GpuOptions& gpu,
             const std::string& out) {
  catch_interrupts();
  const TemporaryFolder scratch;
  const Contest contest = load_contest(folder, scratch.path());
  std::vector<Placement> placements;
  for (const std::string& file : files) {
    const Placement& placement =
        placements.emplace_back(place_entry(contest, file, read_sources(fs::weakly_canonical(file))));
    if (placement.problems.empty()) throw UsageError(fmt::format("{}: {}", file, placement.obstacle));
  }

  Testbed testbed(testbed_for(contest, gpu.testbed));
  Referee referee(contest, testbed, begin_run(testbed, gpu));
  Run all = referee.stamp();
  Document document{
      .title = contest.rules.name + ": rehearsal",
      .summary = fmt::format("Timed at the public sizes on {}. It is no attempt.", referee.machine())};
  bool all_passed = true;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const fs::path file = files[i];
    for (const ContestProblem* problem : placements[i].problems) {
      const Run run = judge_file(referee, *problem, file, placements[i].obstacle);
      const Outcome outcome = outcome_of(run.records, entry_name(file, *problem), Timed::apart);
      const bool passed = outcome.verdict == Verdict::passed;
      all_passed = all_passed && passed;
      const std::string title = fmt::format("{} for problem {}, {}: {}{}", files[i], problem->letter,
                                            problem->name, passed ? "passed, " : "", summary_of(outcome));
      document.sections.push_back(judgement_section(title, run, entry_name(file, *problem)));
      all.records.insert(all.records.end(), run.records.begin(), run.records.end());
    }
  }
  std::fputs(as_terminal_text(document).c_str(), stdout);
  if (!out.empty()) write_results(all, fs::path(out) / "results.json");
  return all_passed ? 0 : 1;
}

const Register<Rehearsal> registration({rehearse});

}  // namespace
}  // namespace podium::contest
