// The options that `contest` and `serve` have in common.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/gpu_options.hpp"
#include "harness/contest/contest.hpp"

namespace podium::contest {

struct ContestOptions {
  std::string folder;
  std::string ledger;
  GpuOptions gpu;

  void declare(CLI::App& app);
  void require_folder() const;

  [[nodiscard]] std::filesystem::path ledger_folder() const;
  /// The same options for another process, wherever it runs.
  [[nodiscard]] std::vector<std::string> arguments() const;
  /// With the ledger's cache.
  [[nodiscard]] Contest load() const;
};

}  // namespace podium::contest
