#include "harness/judge/language.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/base/process.hpp"

namespace podium {
namespace {

using Words = std::vector<std::string>;

Words cuda_flags(int arch) {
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

}  // namespace

std::span<const Language> languages() {
  static const std::vector<Language> all = {
      {.extensions = {".c"},
       .variable = "CC",
       .compilers = {"gcc", "cc"},
       .flags = [](int) { return Words{"-O3", "-march=native", "-fopenmp", "-fPIC"}; }},
      {.extensions = {".cpp", ".cc", ".cxx"},
       .variable = "CXX",
       .compilers = {"g++", "c++"},
       .flags = [](int) { return Words{"-std=gnu++20", "-O3", "-march=native", "-fopenmp", "-fPIC"}; },
       .export_prefix = R"(extern "C" )"},
      {.extensions = {".cu"},
       .on_gpu = true,
       .variable = "CUDACXX",
       .compilers = {"nvcc", environment_variable("CUDA_PATH") + "/bin/nvcc", "/usr/local/cuda/bin/nvcc"},
       .flags = cuda_flags,
       .export_prefix = R"(extern "C" )"},
  };
  return all;
}

const Language* language_of(const std::filesystem::path& file) {
  for (const Language& language : languages()) {
    if (std::ranges::count(language.extensions, file.extension().string()) > 0) return &language;
  }
  return nullptr;
}

bool is_gpu_source(const std::filesystem::path& file) {
  const Language* const language = language_of(file);
  return language != nullptr && language->on_gpu;
}

bool is_python(const std::filesystem::path& file) { return file.extension() == ".py"; }

std::string list_extensions(const Words& more) {
  Words all;
  for (const Language& language : languages()) all.insert(all.begin(), language.extensions.front());
  all.insert(all.end(), more.begin(), more.end());
  return fmt::format("{} or {}", fmt::join(all.begin(), all.end() - 1, ", "), all.back());
}

bool is_source(const std::filesystem::path& file, bool with_python) {
  return language_of(file) != nullptr || (with_python && is_python(file));
}

std::string source_extensions(bool with_python) {
  return list_extensions(with_python ? Words{".py"} : Words{});
}

}  // namespace podium
