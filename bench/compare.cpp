// podium compare: what got faster or slower between two runs, or two variants of one run.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <iostream>
#include <memory>

#include "bench/command.hpp"
#include "harness/base/error.hpp"
#include "harness/compare/comparison_text.hpp"
#include "harness/results/results_file.hpp"

namespace podium {
namespace {

using namespace regression;

struct CompareOptions {
  std::string old_path;
  std::string new_path;
  std::string variants;
  std::string limit = "5";
  std::string format = "text";
};

double parse_percent(std::string_view text) {
  const std::string_view digits = text.ends_with('%') ? text.substr(0, text.size() - 1) : text;
  double percent = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), percent);
  if (error != std::errc() || end != digits.end() || !std::isfinite(percent) || percent < 0) {
    throw UsageError(fmt::format("--fail-over takes a percentage such as 5 or 2.5, not '{}'", text));
  }
  return percent;
}

/// Splits at the comma that is not inside a name's defines, as in "tiled[M=8,N=8],tiled[M=16,N=8]".
std::pair<std::string, std::string> parse_variants(const std::string& text) {
  const std::size_t comma = text.find(',', text.find('[') < text.find(',') ? text.find(']') : 0);
  if (comma == std::string::npos)
    throw UsageError(fmt::format("--variants takes two names, OLD,NEW, not '{}'", text));
  return {text.substr(0, comma), text.substr(comma + 1)};
}

std::vector<Pair> pairs_of(const CompareOptions& options, const Run& before, const Run& after) {
  const bool one_run = &before == &after;
  if (options.variants.empty()) {
    if (one_run) throw UsageError("give two results files, or one with --variants OLD,NEW");
    return match_runs(before, after);
  }
  const auto [old_name, new_name] = parse_variants(options.variants);
  if (one_run && old_name == new_name) throw UsageError("--variants names one variant twice");
  return match_variants(before, old_name, after, new_name);
}

int compare_results(const CompareOptions& options, bool gated) {
  const double limit_percent = parse_percent(options.limit);
  std::vector<Run> runs;
  runs.push_back(read_results(options.old_path));
  if (!options.new_path.empty()) runs.push_back(read_results(options.new_path));

  const Comparison comparison = compare(pairs_of(options, runs.front(), runs.back()), limit_percent,
                                        runs.size() == 1 ? Sides::interleaved : Sides::separate_runs);
  std::cout << comparison_text(comparison, comparability_warnings(runs.front(), runs.back()),
                               options.format == "md" ? TextStyle::markdown : TextStyle::terminal);
  if (!gated) return 0;

  const std::vector<std::string> reasons = objections(comparison);
  std::cout << (reasons.empty()
                    ? fmt::format("\nPASS: no row is surely slower by more than {:g}%.\n", limit_percent)
                    : fmt::format("\nFAIL: {}.\n", fmt::join(reasons, "; ")));
  return reasons.empty() ? 0 : 1;
}

Action declare(CLI::App& app) {
  auto options = std::make_shared<CompareOptions>();
  app.add_option("old", options->old_path, "A results file, or a directory that holds a results.json")
      ->required()
      ->type_name("PATH");
  app.add_option("new", options->new_path, "Another; --variants needs only one")->type_name("PATH");
  app.add_option("--variants", options->variants, "Compare one variant with another, case by case")
      ->type_name("OLD,NEW");
  const CLI::Option* gate =
      app.add_option("--fail-over", options->limit,
                     "Exit 1 if a row is surely slower by more than this, no longer passes or is missing")
          ->type_name("PERCENT");
  app.add_option("--format", options->format, "By default text")->check(CLI::IsMember({"text", "md"}));
  return [options, gate] { return compare_results(*options, gate->count() > 0); };
}

const RegisterCommand registration({
    .name = "compare",
    .summary = "Say what got faster or slower, and fail a build on a regression",
    .examples = "Examples:\n  podium compare old/results.json new/results.json --fail-over 5\n"
                "  podium compare run/results.json --variants cublas,best",
    .position = 61,
    .declare = declare,
});

}  // namespace
}  // namespace podium
