// A contest's rules with their names looked up: problems, types, sizes and baselines.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/contest/rules.hpp"
#include "harness/contest/sources.hpp"
#include "harness/core/problem.hpp"
#include "harness/judge/compiler.hpp"

namespace podium::contest {

struct ContestProblem {
  std::string letter;
  const Problem* problem = nullptr;
  const Variant* baseline = nullptr;  ///< Null if it is the staff solution.
  std::optional<Source> staff_solution;
  std::string baseline_name;
  std::vector<DType> types;
  std::vector<Task> public_tasks;  ///< Every type at every size.
  std::vector<Task> hidden_tasks;
  std::string name;   ///< "gemm f32, f64".
  std::string title;  ///< The name, and the public sizes.
  /// All in the rules that a public verdict or time depends on.
  std::string terms;
  /// A hash of what else makes it another task for the records; empty if nothing does.
  std::string conditions;
  Marking marking;
  std::vector<std::string> functions;  ///< What an entry must define.
  Source interface;                    ///< What every entry is built with, such as an adapter.

  /// The entry, whose files lie in `folder`, with the interface.
  [[nodiscard]] Source source_of(const std::string& entry, const std::filesystem::path& folder,
                                 const std::string& file, const std::vector<std::string>& included,
                                 const std::set<std::string>& linked) const;
  /// Writes the entry's files there first.
  [[nodiscard]] Source source_of(const std::string& entry, const std::filesystem::path& folder,
                                 const std::string& file, const Sources& sources) const;
};

struct Contest {
  Rules rules;
  std::vector<ContestProblem> problems;
  std::map<std::string, Sources> own_files;  ///< Those of the organiser's that teams get, by their paths.
  std::set<std::string> files;               ///< All of the organiser's.
  BuildRules build_rules;
  std::string hash;  ///< Of contest.json and the organiser's files.
};

/// Reads the folder's contest.json, compiles the organiser's problems in `cache`, and registers them. Call it
/// once, before making a Testbed. A UsageError names the line and the key.
Contest load_contest(const std::filesystem::path& folder, const std::filesystem::path& cache);

/// The folder's contest.json alone.
Rules load_rules(const std::filesystem::path& folder);

/// Contents by their paths.
using Files = std::map<std::string, std::string>;

/// The teams' copy of the rules, with the organiser's files that it names.
Files public_rules(const Contest& contest);

}  // namespace podium::contest
