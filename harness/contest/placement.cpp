#include "harness/contest/placement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/contest/outline.hpp"
#include "harness/contest/source_text.hpp"
#include "harness/judge/language.hpp"

namespace podium::contest {
namespace {

using By = Placement::By;

bool names_function_of(const ContestProblem& problem, std::string_view text) {
  return std::ranges::any_of(problem.functions,
                             [&](const std::string& function) { return mentions(text, function); });
}

std::string complaint(const Contest& contest, const Header& header, const Outline& outline) {
  if (header.problem.empty() && outline.is_program() && contest.problems.size() == 1) {
    return "it is a program with main, and the judge calls a function: export " +
           contest.problems.front().interface.wanted.begin()->second;
  }
  std::vector<std::string> choices;
  choices.reserve(contest.problems.size());
  for (const ContestProblem& problem : contest.problems)
    choices.push_back(fmt::format("{} ({})", problem.letter, fmt::join(problem.functions, ", ")));
  std::string fault = outline.is_program() ? "it is a program with main, and must export a problem's function"
                                           : "it names no problem of this contest";
  if (!header.problem.empty()) fault = fmt::format("CPP_PROBLEM={} is not in this contest", header.problem);
  return fmt::format("{}; the problems are {}", fault, fmt::join(choices, ", "));
}

}  // namespace

Placement place_entry(const Contest& contest, const std::filesystem::path& file, const Sources& sources,
                      bool by_definition) {
  const Header header = read_header(sources.text);
  Outline outline;
  outline.add(file, sources.text);
  for (const auto& [path, text] : sources.included) {
    // A script that imports the function tests it.
    if (!sources.linked.contains(path) && !is_python(path)) outline.add(path, text);
  }
  const auto enters = [&](const ContestProblem& problem, By by) {
    // An included source is no entry by itself, so its functions count. A header's may be only declared.
    const auto part_names_it = [&](const auto& part) {
      return !sources.linked.contains(part.first) &&
             (by == By::included_mention || language_of(part.first) != nullptr) &&
             names_function_of(problem, part.second);
    };
    const auto is_defined = [&](const std::string& function) {
      return outline.functions.contains(function) || outline.internal.contains(function);
    };
    if (!header.problem.empty()) return problem.letter == header.problem;
    if (by == By::header) return false;
    if (by == By::letter) return file.stem() == problem.letter;
    if (by == By::definition) return by_definition && std::ranges::any_of(problem.functions, is_defined);
    if (by == By::name) return file.stem() == problem.problem->info.name;
    return names_function_of(problem, sources.text) || std::ranges::any_of(sources.included, part_names_it);
  };

  Placement placement{.obstacle = language_obstacle(header, is_gpu_source(file))};
  for (const By by : {By::header, By::letter, By::definition, By::mention, By::name, By::included_mention}) {
    for (const ContestProblem& problem : contest.problems) {
      if (enters(problem, by)) placement.problems.push_back(&problem);
    }
    if (placement.problems.empty()) continue;
    placement.by = by;
    return placement;
  }
  if (!header.problem.empty()) placement.by = By::header;
  if (placement.obstacle.empty()) placement.obstacle = complaint(contest, header, outline);
  return placement;
}

}  // namespace podium::contest
