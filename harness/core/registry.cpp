#include "harness/core/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "harness/base/error.hpp"
#include "harness/core/problem.hpp"

namespace podium {
namespace {

std::vector<std::string> plugin_paths;

}  // namespace

void add_plugin(const std::string& path) {
  const std::string absolute = std::filesystem::absolute(path);
  for (const PluginLoader& loader : registered<PluginLoader>()) loader.load(absolute);
  plugin_paths.push_back(absolute);
}

const std::vector<std::string>& plugins() { return plugin_paths; }

std::vector<const Problem*> problems() {
  std::vector<const Problem*> all;
  for (const auto& problem : registered<std::shared_ptr<const Problem>>()) all.push_back(problem.get());
  std::ranges::sort(all, {}, [](const Problem* problem) { return problem->info.name; });
  return all;
}

std::vector<const Variant*> variants_of(std::string_view problem) {
  std::vector<const Variant*> found;
  for (const Variant& variant : registered<Variant>()) {
    if (variant.problem == problem) found.push_back(&variant);
  }
  std::ranges::stable_sort(found, {}, &Variant::rung);
  return found;
}

const Problem& find_problem(std::string_view name) {
  std::vector<std::string_view> known;
  for (const Problem* problem : problems()) {
    if (problem->info.name == name) return *problem;
    known.emplace_back(problem->info.name);
  }
  throw UsageError(fmt::format("unknown problem '{}'; the problems are {}", name, fmt::join(known, ", ")));
}

const Variant& find_variant(std::string_view problem, std::string_view name) {
  std::vector<std::string_view> known;
  for (const Variant* variant : variants_of(problem)) {
    if (variant->name == name) return *variant;
    known.emplace_back(variant->name);
  }
  throw UsageError(
      fmt::format("unknown variant '{}'; the variants of {} are {}", name, problem, fmt::join(known, ", ")));
}

}  // namespace podium
