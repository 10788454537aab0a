#include "tests/program/driver.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "harness/base/stopwatch.hpp"
#include "harness/results/results_file.hpp"

namespace podium::driver {
namespace {

struct ProcessState {
  char letter = 'X';
  pid_t parent = 0;
};

ProcessState state_of(pid_t process) {
  const std::string stat = read_file(fmt::format("/proc/{}/stat", process));
  ProcessState state;
  if (!stat.empty()) std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state.letter >> state.parent;
  return state;
}

}  // namespace

Sandbox::Sandbox(bool with_gpu) : with_gpu_(with_gpu) {
  std::string name = std::filesystem::temp_directory_path() / "podium-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

Sandbox::~Sandbox() {
  if (running_ > 0) {
    kill(running_, SIGKILL);
    waitpid(running_, nullptr, 0);
  }
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

pid_t Sandbox::start(const std::string& command) {
  const std::string script =
      fmt::format(R"(cd "$0"; podium=$1 impostors=$2; ulimit -c 0; {} exec {} >.stdout 2>.stderr)",
                  with_gpu_ ? "" : "export CUDA_VISIBLE_DEVICES=-1;", command);
  std::array<std::string, 6> words = {
      "bash", "-c", script, path_, environment("PODIUM_PROGRAM"), environment("PODIUM_IMPOSTORS")};
  std::array<char*, 7> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  if (posix_spawnp(&running_, "bash", nullptr, nullptr, arguments.data(), environ) != 0) {
    throw std::runtime_error("cannot start bash");
  }
  return running_;
}

Outcome Sandbox::finish() {
  int status = 0;
  if (waitpid(std::exchange(running_, 0), &status, 0) < 0) throw std::runtime_error("nothing was started");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read(".stdout"), read(".stderr")};
}

Outcome Sandbox::run(const std::string& command) {
  start(command);
  return finish();
}

void Sandbox::write(const std::string& name, const std::string& text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
}

std::string Sandbox::read(const std::string& name) const { return read_file(path_ / name); }

Run Sandbox::results(const std::string& folder) const { return read_results(path_ / folder); }

const Record& row(const Run& run, const std::string& variant) {
  const auto count = std::ranges::count(run.records, variant, &Record::variant);
  if (count != 1) throw std::runtime_error(fmt::format("{} has {} rows", variant, count));
  return *std::ranges::find(run.records, variant, &Record::variant);
}

std::vector<ListedVariant> listed_variants() {
  std::istringstream lines(Sandbox().run(R"("$podium" list)").out);
  std::vector<ListedVariant> found;
  std::string problem;
  for (std::string line; std::getline(lines, line) && line != "suites:";) {
    std::string name;
    std::string kind;
    std::istringstream(line) >> name >> kind;
    if (!line.starts_with(' ')) {
      problem = name.substr(0, name.find(':'));
    } else if (!name.ends_with(':')) {
      found.push_back({problem, name, kind});
    }
  }
  return found;
}

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr) throw std::runtime_error(fmt::format("{} is not set: use scripts/test", name));
  return value;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch waited; waited.elapsed_s() < 60;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto process = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    if (process > 0 && state_of(process).parent == parent) children.push_back(process);
  }
  return children;
}

bool is_alive(pid_t process) {
  const char letter = state_of(process).letter;
  return letter != 'X' && letter != 'Z';
}

}  // namespace podium::driver
