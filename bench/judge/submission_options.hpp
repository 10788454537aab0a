// The options that say which files to judge, and how to build them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/run_options.hpp"
#include "harness/judge/compiler.hpp"
#include "harness/judge/examination.hpp"

namespace podium {

struct SubmissionOptions {
  std::vector<std::string> files;       ///< [NAME=]FILE
  std::vector<std::string> defines;     ///< NAME=VALUE,VALUE,...
  std::vector<std::string> conditions;  ///< On the defines.
  std::vector<std::string> macros;      ///< As after -D.
  std::vector<std::string> include_folders;
  std::vector<std::string> library_folders;
  std::vector<std::string> libraries;
  std::vector<std::string> extra_sources;
  std::vector<std::string> host_flags;
  std::vector<std::string> cuda_flags;
  std::vector<std::string> declarations;
  std::vector<std::string> allowed_libraries;
  std::string keep;
  double compile_s = Limits().compile_s;
  std::uint64_t memory_mib = Limits().memory_bytes >> 20U;
  std::optional<double> max_flops;
  bool sanitize = false;
  bool check_only = false;
  bool time_anyway = false;
  bool tune = false;
  bool require_sandbox = false;
  bool no_sandbox = false;

  /// Adds all but the option for `files`.
  void declare(CLI::App& app);
  /// Adds the files, and then the options that were given.
  void repeat(CommandLine& command) const;

  /// One for each file and combination of defines. Throws UsageError for anything unusable among the options.
  [[nodiscard]] std::vector<Source> sources() const;
  [[nodiscard]] BuildRules rules() const;
  [[nodiscard]] ExaminationRules examination() const {
    return {.max_flops = max_flops.value_or(ExaminationRules().max_flops), .sanitize = sanitize};
  }
};

}  // namespace podium
