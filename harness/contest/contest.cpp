#include "harness/contest/contest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/read_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/contest/own_problem.hpp"
#include "harness/contest/source_text.hpp"
#include "harness/core/registry.hpp"
#include "harness/judge/toolchain.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largest_rules_bytes = std::uint64_t{16} << 20U;

fs::path rules_path(const fs::path& folder) {
  std::error_code ignored;
  if (fs::is_regular_file(folder, ignored))
    throw UsageError(folder.string() + " is a file: name the contest's folder");
  fs::path path = folder / "contest.json";
  if (!fs::exists(path, ignored))
    throw UsageError(fmt::format("there is no {}; 'podium contest --init DIR' writes one", path.string()));
  return path;
}

/// Gives a complaint about the word its place in contest.json.
template <class Function>
decltype(auto) look_up(const Word& word, const Function& function) {
  try {
    return function(word.text);
  } catch (const UsageError& error) {
    word.place.refuse(error.what());
  }
}

std::vector<DType> look_up_types(const Problem& problem, const std::vector<Word>& words) {
  std::vector<std::string_view> known;
  known.reserve(problem.info.types.size());
  for (const DType dtype : problem.info.types) known.push_back(name_of(dtype));
  std::vector<DType> types;
  for (const Word& word : words) {
    const auto found = std::ranges::find(known, word.text);
    if (found == known.end())
      word.place.refuse(
          fmt::format("{} takes {}, not '{}'", problem.info.name, fmt::join(known, ", "), word.text));
    const DType dtype = problem.info.types[found - known.begin()];
    if (std::ranges::count(types, dtype) > 0) word.place.refuse("the type stands twice");
    types.push_back(dtype);
  }
  if (types.empty()) types.push_back(problem.info.types.front());
  return types;
}

std::vector<Task> look_up_tasks(const Problem& problem, const std::vector<DType>& types,
                                const std::vector<Word>& sizes) {
  std::vector<Task> tasks;
  for (const DType dtype : types) {
    for (const Word& size : sizes) {
      Task task = timed_task(problem, dtype,
                             look_up(size, [&](const auto& text) { return parse_size(problem, text); }));
      const std::optional<Task> expressed = problem.for_submissions(task);
      if (!expressed || expressed->shape != task.shape)
        size.place.refuse("an entry's function cannot be given this size");
      if (std::ranges::count(tasks, task) > 0) size.place.refuse("the size stands twice");
      tasks.push_back(std::move(task));
    }
  }
  return tasks;
}

ContestProblem look_up_problem(const ProblemRules& rules, const Problem& problem) {
  if (problem.info.entry_point.parameters.empty())
    rules.problem.place.refuse("this problem takes no entries");
  ContestProblem found{
      .letter = rules.letter, .problem = &problem, .types = look_up_types(problem, rules.types)};
  found.public_tasks = look_up_tasks(problem, found.types, rules.public_sizes);
  found.hidden_tasks = rules.hidden_sizes.empty() ? found.public_tasks
                                                  : look_up_tasks(problem, found.types, rules.hidden_sizes);
  found.baseline =
      look_up(rules.baseline, [&](const auto& name) { return &find_variant(problem.info.name, name); });

  std::vector<std::string_view> types;
  for (const DType dtype : found.types) {
    types.push_back(name_of(dtype));
    if (!found.baseline->planners.contains(dtype))
      rules.baseline.place.refuse(
          fmt::format("the baseline {} does not take {}", rules.baseline.text, types.back()));
  }
  std::vector<std::string> sizes;
  sizes.reserve(rules.public_sizes.size());
  for (std::size_t i = 0; i < rules.public_sizes.size(); ++i)
    sizes.push_back(problem.shape_name(found.public_tasks[i].shape));
  found.name = fmt::format("{} {}", problem.info.name, fmt::join(types, ", "));
  found.title = fmt::format("{} at {}", found.name, fmt::join(sizes, ", "));
  return found;
}

BuildRules build_rules_of(const Rules& rules) {
  const std::vector<std::string> known = known_libraries();
  std::vector<std::string> allowed;
  for (const Word& library : rules.libraries) {
    if (std::ranges::count(known, library.text) == 0)
      library.place.refuse(
          fmt::format("unknown library '{}'; choose from {}", library.text, fmt::join(known, ", ")));
    allowed.push_back(library.text);
  }
  const EntryLimits& limits = rules.limits;
  return {.host_flags = rules.host_flags,
          .cuda_flags = rules.cuda_flags,
          .allowed_libraries = allowed,
          .allow_declarations = rules.allow_declarations,
          .limits = {.source_bytes = static_cast<std::uint64_t>(limits.source_kib) << 10U,
                     .compile_s = limits.compile_s,
                     .output_bytes = static_cast<std::uint64_t>(limits.output_kib) << 10U,
                     .memory_bytes = static_cast<std::uint64_t>(limits.memory_mib) << 20U},
          .require_sandbox = rules.require_sandbox};
}

std::string shared_terms(const Contest& contest) {
  const BuildRules& build = contest.build_rules;
  return fmt::format("host {}\ncuda {}\nlibraries {}\ndeclarations {}\nsandbox {}\nlimits {} {} {} {} {} {}",
                     build.host_flags, build.cuda_flags, *build.allowed_libraries, build.allow_declarations,
                     build.require_sandbox, contest.rules.limits.call_s, contest.rules.limits.sampling_s,
                     build.limits.compile_s, build.limits.source_bytes, build.limits.output_bytes,
                     build.limits.memory_bytes);
}

bool names_function_of(const ContestProblem& problem, std::string_view text) {
  return std::ranges::any_of(problem.functions(),
                             [&](const std::string& function) { return mentions(text, function); });
}

}  // namespace

std::vector<std::string> ContestProblem::functions() const {
  std::vector<std::string> names;
  names.reserve(types.size());
  for (const DType dtype : types) names.push_back(fmt::format("{}_{}", problem->info.name, name_of(dtype)));
  return names;
}

Contest load_contest(const fs::path& folder, const fs::path& cache) {
  const fs::path path = rules_path(folder);
  std::string hashed = read_file(path, largest_rules_bytes);
  Contest contest{.rules = parse_rules(hashed, path)};
  contest.build_rules = build_rules_of(contest.rules);

  // Registering a problem may move the variants, so that comes first.
  std::map<std::string, const Problem*> own;
  for (const ProblemRules& rules : contest.rules.problems) {
    if (!rules.is_file || own.contains(rules.problem.text)) continue;
    look_up(rules.problem, [&](const std::string& file) {
      const Sources& sources = contest.own_files[file] = read_sources(folder / file);
      own[file] = &load_own_problem(compile_own_problem(fs::path(file).filename(), sources, cache));
      hashed += sources.hash();
    });
  }
  contest.hash = sha256_hex(hashed);

  for (const ProblemRules& rules : contest.rules.problems) {
    const Word& named = rules.problem;
    ContestProblem& problem = contest.problems.emplace_back(
        look_up_problem(rules, rules.is_file ? *own.at(named.text) : look_up(named, find_problem)));
    problem.terms =
        fmt::format("{}\nover {}\n{}\n{}", problem.title, problem.baseline->name, shared_terms(contest),
                    rules.is_file ? contest.own_files.at(named.text).hash() : "");
  }
  return contest;
}

Placement place_entry(const Contest& contest, const fs::path& file, const Sources& sources) {
  const Header header = read_header(sources.text);
  Placement placement{.obstacle = language_obstacle(header, is_gpu_source(file))};
  const auto select = [&](const auto& matches) {
    for (const ContestProblem& problem : contest.problems) {
      if (matches(problem)) placement.problems.push_back(&problem);
    }
    return !placement.problems.empty();
  };

  std::vector<std::string> choices;
  choices.reserve(contest.problems.size());
  for (const ContestProblem& problem : contest.problems)
    choices.push_back(fmt::format("{} ({})", problem.letter, fmt::join(problem.functions(), ", ")));
  std::string complaint;
  if (!header.problem.empty()) {
    if (select([&](const ContestProblem& problem) { return problem.letter == header.problem; }))
      return placement;
    complaint = fmt::format("CPP_PROBLEM={} is not in this contest", header.problem);
  } else {
    const auto by_letter = [&](const ContestProblem& problem) { return file.stem() == problem.letter; };
    // An included source is no entry by itself, so its functions count. A header's may be only declared.
    const auto by_function = [&](const ContestProblem& problem) {
      return names_function_of(problem, sources.text) ||
             std::ranges::any_of(sources.included, [&](const auto& part) {
               return language_of(part.first) && names_function_of(problem, part.second);
             });
    };
    const auto by_name = [&](const ContestProblem& problem) {
      return file.stem() == problem.problem->info.name;
    };
    const auto by_included = [&](const ContestProblem& problem) {
      return std::ranges::any_of(sources.included,
                                 [&](const auto& part) { return names_function_of(problem, part.second); });
    };
    if (select(by_letter) || select(by_function) || select(by_name) || select(by_included)) return placement;
    complaint = "it names no problem of this contest";
  }
  if (placement.obstacle.empty())
    placement.obstacle = fmt::format("{}; the problems are {}", complaint, fmt::join(choices, ", "));
  return placement;
}

}  // namespace podium::contest
