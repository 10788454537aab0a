// `podium list`: the problems, their variants and the suites.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "bench/command.hpp"
#include "bench/problem_file.hpp"
#include "bench/suite.hpp"
#include "harness/base/error.hpp"
#include "harness/core/problem.hpp"
#include "harness/core/registry.hpp"

namespace podium {
namespace {

void print_problem(const Problem& problem) {
  std::vector<std::string_view> all_types;
  all_types.reserve(problem.info.types.size());
  for (const DType dtype : problem.info.types) all_types.push_back(name_of(dtype));
  fmt::print("{}: {}\n  types: {}\n  size:  {}\n", problem.info.name, problem.info.summary,
             fmt::join(all_types, " "), problem.info.size_syntax);
  for (const Variant* variant : variants_of(problem.info.name)) {
    std::vector<std::string_view> types;
    types.reserve(variant->planners.size());
    for (const auto& [dtype, planner] : variant->planners) {
      if (std::ranges::count(problem.info.types, dtype) > 0) types.push_back(name_of(dtype));
    }
    fmt::print("  {:<15} {:<13} {:<7} {:<19} {}{}\n", variant->name, name_of(variant->kind),
               variant->on_gpu() ? fmt::format("sm_{}", variant->min_arch) : "",
               types.size() == all_types.size() ? "all types" : fmt::to_string(fmt::join(types, " ")),
               variant->summary, variant->emulated ? " (emulated)" : "");
  }
  fmt::print("\n");
}

int list_command(const std::string& name) {
  if (built_in_suites().contains(name)) {
    fmt::print("{}", built_in_suites().at(name));
    return 0;
  }
  std::vector<std::string> known;
  for (const Problem* problem : problems()) {
    if (name.empty() || name == problem->info.name) print_problem(*problem);
    if (name == problem->info.name) return 0;
    known.push_back(problem->info.name);
  }
  if (name.empty()) fmt::print("suites:\n");
  for (const auto& [suite, text] : built_in_suites()) {
    if (name.empty()) fmt::print("  {:<15} {}\n", suite, load_suite(suite).summary);
    known.push_back(suite);
  }
  if (name.empty()) return 0;
  throw UsageError(
      fmt::format("unknown problem or suite '{}'; choose from {}", name, fmt::join(known, ", ")));
}

const RegisterCommand registration({
    .name = "list",
    .summary = "Show the problems, variants and suites",
    .examples = "Examples:\n  podium list gemm\n  podium list quick > mine.json    a suite to edit and run",
    .position = 2,
    .declare = [](CLI::App& app) -> Action {
      const auto name = std::make_shared<std::string>();
      app.add_option("name", *name, "One problem, or a suite whose file to print");
      const auto file = std::make_shared<std::string>();
      app.add_option("--problem", *file, "A problem of your own")->excludes("name")->type_name("FILE");
      return
          [name, file] { return list_command(file->empty() ? *name : load_problem_file(*file).info.name); };
    },
});

}  // namespace
}  // namespace podium
