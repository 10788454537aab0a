#include "bench/contest/contest_options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "bench/option_types.hpp"

namespace podium::contest {

void ContestOptions::declare(CLI::App& app) {
  add_word(app, "folder", folder, "Holds contest.json and submissions/TEAM/")->type_name("DIR");
  add_word(app, "--ledger", ledger, "Folder for the attempts and the judgements (default: DIR/ledger)")
      ->type_name("DIR");
  gpu.declare_card(app);
}

void ContestOptions::require_folder() const {
  if (folder.empty()) throw UsageError("name the contest's folder; 'podium contest --init DIR' makes one");
}

std::filesystem::path ContestOptions::ledger_folder() const {
  return std::filesystem::absolute(ledger.empty() ? folder + "/ledger" : ledger).lexically_normal();
}

std::vector<std::string> ContestOptions::arguments() const {
  std::vector<std::string> words = {std::filesystem::absolute(folder), "--ledger", ledger_folder()};
  if (gpu.testbed.require_gpu) words.emplace_back("--require-gpu");
  if (gpu.testbed.device != 0) words.push_back(fmt::format("--device={}", gpu.testbed.device));
  if (gpu.testbed.max_arch != 0) words.push_back(fmt::format("--max-arch={}", gpu.testbed.max_arch));
  return words;
}

Contest ContestOptions::load() const {
  const std::filesystem::path cache = ledger_folder() / "cache";
  Contest contest = load_contest(folder, cache);
  contest.build_rules.cache = cache;
  return contest;
}

}  // namespace podium::contest
