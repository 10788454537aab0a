#include "harness/judge/interpreter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "harness/base/unicode.hpp"
#include "harness/worker/python/runtime.hpp"
#include "harness/worker/sandbox.hpp"

namespace podium {
namespace {

namespace fs = std::filesystem;

/// The program in PATH is often a script that chooses the real one.
constexpr const char* probe = R"(
import sys
sys.path = [folder for folder in sys.path if folder]
import os, shlex
if sys.version_info < (3, 10):
    sys.exit("it is older than Python 3.10; install a newer one")
try:
    import numpy
except ImportError:
    sys.exit("it has no module numpy; install that with " + shlex.quote(sys.executable) + " -m pip install numpy")
print("program", sys.executable)
print("version Python", sys.version.split()[0] + ", NumPy", numpy.__version__)
for folder in sys.path:
    print("modules", os.path.abspath(folder))
for prefix in sys.prefix, sys.base_prefix, os.path.dirname(os.path.dirname(sys._base_executable)):
    for part in "bin", "include", "lib", "lib64", "pyvenv.cfg":
        print("home", os.path.join(prefix, part))
)";

Interpreter examine(const std::string& name) {
  const auto unusable = [&](const std::string& why) {
    return MachineError(
        fmt::format("a .py file needs an interpreter, and {} will not do: {}, or choose another with "
                    "--python or PODIUM_PYTHON",
                    printable(name), printable(why)));
  };
  const fs::path program = find_program(name);
  if (program.empty()) throw unusable("it was not found; install it");
  const Completion probed = run_process({{program, "-c", probe}});

  Interpreter found;
  std::vector<std::string> searched;
  std::string last = "it says nothing";
  std::istringstream lines(probed.output);
  for (std::string line; std::getline(lines, line); last = line) {
    const std::string key = line.substr(0, line.find(' '));
    const std::string value = line.substr(line.find(' ') + 1);
    if (key == "program") found.program = value;
    if (key == "version") found.version = value;
    if (key == "modules") searched.push_back(value);
    if ((key == "modules" || key == "home") && is_impersonal(value)) found.homes.emplace_back(value);
  }
  if (!probed.succeeded() || found.program.empty()) throw unusable(last);
  found.search_path = fmt::to_string(fmt::join(searched, ":"));
  return found;
}

}  // namespace

std::vector<std::string> Interpreter::command(std::string_view script) const {
  std::vector<std::string> words = {"/usr/bin/env", "PYTHONPATH=" + search_path};
#ifdef __SANITIZE_ADDRESS__
  // The guest's library needs these to have been loaded first.
  std::string runtimes = "LD_PRELOAD=";
  for (const fs::path& library : loaded_libraries()) {
    const std::string name = library.filename();
    if (name.starts_with("libasan") || name.starts_with("libclang_rt.asan") || name.starts_with("libstdc++"))
      runtimes += library.string() + " ";
  }
  words.insert(words.end(), {runtimes, "ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1"});
#endif
  words.insert(words.end(), {program, "-Bsu", "-Xutf8", python_runtime() / script});
  return words;
}

const Interpreter& find_interpreter() {
  static const std::string named = environment_variable("PODIUM_PYTHON");
  static const Interpreter found = examine(named.empty() ? "python3" : named);
  return found;
}

}  // namespace podium
