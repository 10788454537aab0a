// Runs the compilers and the linker for one submission.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "harness/judge/build_cache.hpp"
#include "harness/judge/compiler.hpp"

namespace podium {

struct Recipe {
  std::filesystem::path source;  ///< In its true folder.
  std::string text;              ///< What is compiled, whatever becomes of the file meanwhile.
  std::map<std::string, std::string> defines;
  std::vector<std::filesystem::path> further;  ///< Sources whose names the submitter may have chosen.
  std::set<std::filesystem::path> local_headers;
  std::map<std::string, std::string> wanted;
  BuildRules rules;  ///< With absolute paths.
  int arch = 0;
  bool sandboxed = false;

  [[nodiscard]] bool has_cuda() const;
  /// The flags for one of its sources, as the record gives them.
  [[nodiscard]] std::vector<std::string> flags_for(const std::filesystem::path& file) const;
  /// The folders of the compilers, and of the libraries that it is linked with.
  [[nodiscard]] std::vector<std::filesystem::path> library_homes() const;
};

/// Builds the library, unless the cache has it. Throws Refusal; `output` then has what the compilers printed.
Built build_library(const Recipe& recipe, const BuildCache& cache, std::string& output);

}  // namespace podium
