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
  const Variant* baseline = nullptr;
  std::vector<DType> types;
  std::vector<Task> public_tasks;  ///< Every type at every size.
  std::vector<Task> hidden_tasks;
  std::string name;   ///< "gemm f32, f64".
  std::string title;  ///< The name, and the public sizes.
  /// All in the rules that a public verdict or time depends on.
  std::string terms;

  /// What an entry must export.
  [[nodiscard]] std::vector<std::string> functions() const;
};

struct Contest {
  Rules rules;
  std::vector<ContestProblem> problems;
  std::map<std::string, Sources> own_files;
  BuildRules build_rules;
  std::string hash;  ///< Of contest.json and the organiser's files.
};

/// Reads the folder's contest.json, compiles the organiser's problems in `cache`, and registers them. Call it
/// once, before making a Testbed. A UsageError names the line and the key.
Contest load_contest(const std::filesystem::path& folder, const std::filesystem::path& cache);

/// The problems that a file enters, or why it cannot enter them.
struct Placement {
  std::vector<const ContestProblem*> problems;
  std::string obstacle;
};

/// Goes by the file's CPP_PROBLEM, its name and the functions that it names, as docs/contest-rules.md says.
Placement place_entry(const Contest& contest, const std::filesystem::path& file, const Sources& sources);

}  // namespace podium::contest
