#include "harness/judge/toolchain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "harness/judge/compiler.hpp"
#include "harness/worker/sandbox.hpp"

namespace podium {
namespace {

namespace fs = std::filesystem;

/// The first line, or for nvcc the one that names the release.
std::string version_of(const fs::path& program) {
  std::istringstream lines(run_process({{program, "--version"}}).output);
  std::string version;
  for (std::string line; std::getline(lines, line);) {
    if (version.empty() || line.find(", release ") != std::string::npos) version = line;
  }
  return version;
}

/// The nvcc in PATH is often a script. The real one names its folder among the settings of a dry run.
fs::path installed_nvcc(const fs::path& program) {
  constexpr std::string_view setting = "#$ _HERE_=";
  std::istringstream lines(run_process({{program, "--dryrun", "-E", "-x", "cu", "/dev/null"}}).output);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(setting)) continue;
    const fs::path nvcc = fs::path(line.substr(setting.size())) / "nvcc";
    if (std::error_code ignored; fs::exists(nvcc, ignored)) return nvcc;
  }
  return program;
}

Compiler find_compiler(Language language, const std::vector<std::string>& candidates) {
  for (const std::string& candidate : candidates) {
    const fs::path program = candidate.empty() ? "" : find_program(candidate);
    if (program.empty()) continue;
    const fs::path started = language == Language::cuda ? installed_nvcc(program) : program;
    Compiler compiler{program, version_of(program), fs::canonical(started), {program}};
    for (const fs::path& place : {program, started, compiler.installed}) {
      const fs::path prefix = place.parent_path().parent_path();
      if (!is_system_file(place) && is_impersonal(prefix)) compiler.homes.push_back(prefix);
    }
    return compiler;
  }
  return {};
}

}  // namespace

std::optional<Language> language_of(const fs::path& file) {
  const fs::path extension = file.extension();
  if (extension == ".c") return Language::c;
  if (extension == ".cpp" || extension == ".cc" || extension == ".cxx") return Language::cpp;
  return extension == ".cu" ? std::optional(Language::cuda) : std::nullopt;
}

const Compiler& compiler_for(Language language) {
  if (language == Language::c) {
    static const Compiler c = find_compiler(language, {environment_variable("CC"), "gcc", "cc"});
    return c;
  }
  if (language == Language::cpp) {
    static const Compiler cpp = find_compiler(language, {environment_variable("CXX"), "g++", "c++"});
    return cpp;
  }
  static const Compiler cuda =
      find_compiler(language, {environment_variable("CUDACXX"), "nvcc",
                               environment_variable("CUDA_PATH") + "/bin/nvcc", "/usr/local/cuda/bin/nvcc"});
  return cuda;
}

std::vector<fs::path> cuda_library_folders() {
  const fs::path& nvcc = compiler_for(Language::cuda).installed;
  std::vector<fs::path> folders;
  if (nvcc.empty()) return folders;
  const fs::path toolkit = nvcc.parent_path().parent_path();
  for (const char* name : {"lib64", "lib", "targets/x86_64-linux/lib", "targets/sbsa-linux/lib"}) {
    if (fs::exists(toolkit / name / "libcudart.so")) folders.push_back(toolkit / name);
  }
  return folders;
}

std::vector<std::string> default_flags(Language language, int arch) {
  if (language == Language::c) return {"-O3", "-march=native", "-fopenmp", "-fPIC"};
  if (language == Language::cpp) return {"-std=gnu++20", "-O3", "-march=native", "-fopenmp", "-fPIC"};
  // From Hopper on, a card's best instructions exist only in its own "a" architecture.
  constexpr int hopper = 90;
  const std::string target =
      arch > 0 && arch < hopper
          ? fmt::format("-arch=sm_{}", arch)
          : fmt::format("-gencode=arch=compute_{0}a,code=sm_{0}a", std::max(arch, hopper));
  return {"-std=c++20",
          "-O3",
          target,
          "--expt-relaxed-constexpr",
          "-lineinfo",
          "-Xptxas=-v",
          "-Xcompiler=-fPIC,-fopenmp"};
}

std::string describe_toolchain() {
  std::vector<std::string> versions;
  for (const Language language : {Language::c, Language::cpp, Language::cuda}) {
    if (const Compiler& compiler = compiler_for(language); !compiler.program.empty())
      versions.push_back(compiler.version);
  }
  return fmt::to_string(fmt::join(versions, "; "));
}

}  // namespace podium
