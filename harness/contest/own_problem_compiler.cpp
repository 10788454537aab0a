#include <fmt/format.h>

#include <random>

#include "harness/base/atomic_file.hpp"
#include "harness/base/host.hpp"
#include "harness/base/process.hpp"
#include "harness/base/sha256.hpp"
#include "harness/contest/own_problem.hpp"
#include "harness/judge/toolchain.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view exporter = R"(
extern "C" void podium_own_problem(podium::own::Problem* into) { *into = podium::own::problem(); }
)";

}  // namespace

fs::path compile_own_problem(const std::string& file, const Sources& sources, const fs::path& cache) {
  const Compiler& compiler = compiler_for("a.cpp");
  if (compiler.program.empty())
    throw MachineError(file + " needs a C++ compiler, and none is in CXX or PATH");
  const std::string key = sha256_hex(
      fmt::format("{}\n{}\n{}\n{}", sources.hash(), own_problem_header, compiler.version, cpu_name()));
  const fs::path folder = fs::absolute(cache) / fmt::format("problem-{:.32}", key);
  fs::path library = folder / "problem.so";
  if (std::error_code ignored; fs::exists(library, ignored)) return library;

  sources.write(folder / "source", file);
  write_atomically(folder / "include/podium/problem.hpp", own_problem_header);
  write_atomically(folder / "entry.cpp",
                   fmt::format("#include <podium/problem.hpp>\n#include \"source/{}\"\n{}", file, exporter));
  // Shards that share the folder may all be compiling it.
  const fs::path unfinished = folder / fmt::format("{:x}.tmp", std::random_device()());
  const Completion done =
      run_process({.words = {compiler.program, "-std=c++20", "-O3", "-march=native", "-fopenmp", "-fPIC",
                             "-shared", "-Wl,--no-undefined", "-Iinclude", "entry.cpp", "-o", unfinished},
                   .directory = folder});
  if (done.status != 1 && !done.succeeded())
    throw MachineError(fmt::format("the compiler did not finish {} (status {})", file, done.status));
  if (!done.succeeded()) throw UsageError(fmt::format("{} does not compile:\n{}", file, done.output));
  fs::rename(unfinished, library);
  return library;
}

}  // namespace podium::contest
