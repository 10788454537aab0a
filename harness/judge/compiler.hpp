// Turns submitted files into shared libraries, in a sandbox and through a cache.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/measure/submission.hpp"

namespace podium {

struct BuildRules;

struct Source {
  std::string name;
  std::filesystem::path path;  ///< A .c, .cpp or .cu file, or a prebuilt .so.
  std::map<std::string, std::string> defines;

  // What this one file is built with, by their true paths.
  std::vector<std::filesystem::path> further;  ///< Sources.
  std::set<std::filesystem::path> parts;  ///< Files that those and the file may include, wherever they lie.
  std::vector<std::filesystem::path> include_folders;
  /// The functions that it should define, with their declarations. These need no extern "C".
  std::map<std::string, std::string> wanted;
  std::shared_ptr<const BuildRules> rules;  ///< If given, in place of those for all files.
};

bool is_prebuilt(const std::filesystem::path& file);

/// The libraries that a submission may call without asking for them: "cublas", "cusolver", "cuda" (the
/// driver's) and "openblas".
std::vector<std::string> known_libraries();

/// Set by whoever runs the judge. A submitted file has no say in how it is built.
struct BuildRules {
  std::vector<std::string> host_flags;  ///< For .c and .cpp files, after the defaults.
  std::vector<std::string> cuda_flags;  ///< For nvcc, after the defaults.
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::filesystem::path> library_folders;
  std::vector<std::string> libraries;  ///< As after -l.
  std::vector<std::filesystem::path> extra_sources;
  std::vector<std::string> declarations;  ///< For every file, besides its own.

  /// If given, a call to a known library that is not among these is a rule_violation, and so is dlopen.
  std::optional<std::vector<std::string>> allowed_libraries;
  bool single_file = false;        ///< Refuses headers beside the file, and prebuilt libraries.
  bool allow_declarations = true;  ///< Else a declaration is a rule_violation.

  Limits limits;
  bool use_sandbox = true;  ///< If there is one.
  bool require_sandbox = false;
  std::filesystem::path cache;  ///< If empty, the user's.
  /// If given, each submission gets a folder in it with the compilers' commands, assembly, PTX and cubins.
  std::filesystem::path keep;
};

/// Compiles in parallel, for a card of compute capability `arch` times ten, or 0 for none in particular. What
/// is wrong with a file, even that it cannot be read, is its Submission::status. What is wrong with the
/// machine (no C compiler, a full disk, a required sandbox missing) is a MachineError. `on_begun` is told
/// each source's position, by one thread at a time.
std::vector<std::shared_ptr<const Submission>> compile(std::span<const Source> sources,
                                                       const BuildRules& rules, int arch,
                                                       const std::function<void(std::size_t)>& on_begun = {});

/// The versions of the compilers that `compile` would use, on one line.
std::string describe_toolchain();

}  // namespace podium
