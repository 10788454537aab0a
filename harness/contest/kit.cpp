#include "harness/contest/kit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <ranges>

#include "harness/base/atomic_file.hpp"
#include "harness/base/error.hpp"
#include "harness/base/format.hpp"
#include "harness/contest/leaderboard.hpp"
#include "harness/judge/python_starter.hpp"
#include "harness/judge/starter.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

const ProblemRules& rules_of(const Contest& contest, const ContestProblem& problem) {
  return *std::ranges::find(contest.rules.problems, problem.letter, &ProblemRules::letter);
}

std::string describe_operands(const ContestProblem& problem) {
  const Task& task = problem.public_tasks.front();
  std::vector<std::string> parts;
  for (const Operand& operand : problem.problem->operands(task)) {
    const char* const role = operand.role == Role::input    ? "read"
                             : operand.role == Role::output ? "written"
                                                            : "read and written";
    parts.push_back(fmt::format("{} is {}x{} and is {}", operand.name, operand.rows, operand.cols, role));
  }
  return fmt::format("Matrices are row-major and tight. At the size {}, {}.",
                     problem.problem->shape_name(task.shape), fmt::join(parts, "; "));
}

Section rules_section(const Rules& rules) {
  const EntryLimits& limits = rules.limits;
  std::vector<std::string> libraries;
  libraries.reserve(rules.libraries.size());
  for (const Word& library : rules.libraries) {
    if (library.text != "python") libraries.push_back(library.text);
  }
  Section section{
      .title = "Rules",
      .notes = {
          describe_scoring(rules.scoring),
          fmt::format("Your {} attempt at a problem counts.", rules.counts == Counts::last ? "last" : "best"),
          "An entry must be right at small, odd sizes too, and every timed call is checked.",
          libraries.empty() ? "A compiled entry may call no library of linear algebra."
                            : fmt::format("A compiled entry may call {}.", fmt::join(libraries, ", ")),
          fmt::format("A call may take {:g} s, and {} MiB beyond its operands. Compiling may take {:g} s.",
                      limits.call_s, limits.memory_mib, limits.compile_s)}};
  std::vector<std::string>& notes = section.notes;
  std::ranges::copy(rules.terms_of_entries(), std::back_inserter(notes));
  if (!rules.deadline) return section;
  notes.push_back(fmt::format("The deadline is {}.", moment_text(*rules.deadline)));
  if (rules.late.days == 0) return section;
  notes.back() += fmt::format(" Each day begun after it costs {:g}%{}.", rules.late.percent_per_day,
                              rules.late.days ? ", for at most " + counted(*rules.late.days, "day") : "");
  return section;
}

Section problem_statement(const Contest& contest, const ContestProblem& problem) {
  const ProblemRules& rules = rules_of(contest, problem);
  Section section{.title = fmt::format("{}: {}", problem.letter, problem.title),
                  .verbatim = fmt::to_string(fmt::join(std::views::values(problem.interface.wanted), "\n"))};
  std::vector<std::string>& notes = section.notes;
  if (rules.statement) notes.push_back(fmt::format("Read {}.", rules.statement->text));
  if (rules.adapter) {
    notes.push_back(fmt::format("The judge calls your function through {}.", rules.adapter->text));
  } else {
    std::string contract = problem.problem->info.entry_point.contract;
    std::ranges::replace(contract, '\n', ' ');
    notes.push_back(rules.is_file ? describe_operands(problem) : contract);
  }
  if (rules.is_file)
    notes.push_back(
        fmt::format("{} defines the problem, and holds its reference solution.", rules.problem.text));
  notes.push_back(
      rules.has_staff_solution()
          ? "Speed-ups are over the staff's solution. A rehearsal lacks it, and times sequential instead."
          : fmt::format("Speed-ups are over {}.", problem.baseline_name));
  if (std::string worth = describe_worth(problem.marking); !worth.empty()) notes.push_back(std::move(worth));
  for (const auto& [file, text] : starters_of(contest, problem))
    notes.push_back(fmt::format("You can start from {}.", file));
  notes.emplace_back("Define this:");
  return section;
}

}  // namespace

std::map<std::string, std::string> starters_of(const Contest& contest, const ContestProblem& problem) {
  const ProblemRules& rules = rules_of(contest, problem);
  const auto path = [&](const char* extension) {
    return fmt::format("starters/{}{}", problem.letter, extension);
  };
  const auto command = [](const std::string& file) { return "podium judge --contest . " + file; };
  if (rules.adapter) {
    const std::string file = path(is_gpu_source(rules.adapter->text) ? ".cu" : ".c");
    std::string prototype = problem.interface.wanted.begin()->second;
    prototype.pop_back();
    return {
        {file, fmt::format(
                   "// Check and time it with: {}\n#include {}\n\n{} {{\n  // Your solution goes here.\n}}\n",
                   command(file),
                   rules.header ? '"' + fs::path(rules.header->text).filename().string() + '"' : "<stdint.h>",
                   prototype)}};
  }
  std::map<std::string, std::string> starters;
  for (const char* extension : {problem.types.size() == 1 ? ".c" : ".cpp", ".cu"}) {
    const std::string file = path(extension);
    starters[file] = contest_starter(*problem.problem, problem.types, *language_of(file), command(file),
                                     contest.rules.allow_declarations, contest.rules.limits.threads != 1);
  }
  if (!contest.rules.takes_python()) return starters;
  const std::string file = path(".py");
  for (const DType dtype : problem.types) {
    starters[file] += (dtype == problem.types.front() ? "" : "\n\n") +
                      python_starter(*problem.problem, dtype, "numpy", command(file))
                          .value_or(python_outline(*problem.problem, dtype, "numpy", command(file)));
  }
  return starters;
}

Kit kit_of(const Contest& contest) {
  Kit kit{
      .statement = {.title = contest.rules.name,
                    .summary =
                        "Send a source file for each problem, with the headers and sources that it needs. To "
                        "try it under these rules, run in this folder: podium judge --contest . FILE",
                    .sections = {rules_section(contest.rules)}},
      .files = public_rules(contest)};
  for (const ContestProblem& problem : contest.problems) {
    kit.statement.sections.push_back(problem_statement(contest, problem));
    kit.files.merge(starters_of(contest, problem));
    if (const ProblemRules& rules = rules_of(contest, problem); rules.is_file) {
      kit.cautions.push_back(fmt::format(
          "The kit holds the reference solution of problem {}, in {}. Teams cannot rehearse without it.",
          problem.letter, rules.problem.text));
    }
  }
  // An organiser's own README.md is a problem's statement.
  kit.files[contest.own_files.contains("README.md") ? "RULES.md" : "README.md"] = as_markdown(kit.statement);
  return kit;
}

void write_kit(const Kit& kit, const fs::path& folder) {
  std::error_code error;
  const bool is_kit = fs::is_directory(folder / "starters", error) &&
                      !fs::exists(folder / "submissions", error) && !fs::exists(folder / "ledger", error);
  if (!is_kit && !fs::is_empty(folder, error) && !error)
    throw UsageError(fmt::format("{} holds something other than a kit: name a new folder", folder.string()));
  for (const auto& [file, text] : kit.files) write_atomically(folder / file, text);
}

}  // namespace podium::contest
