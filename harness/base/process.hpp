// Starts other programs, without a shell.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/base/limits.hpp"
#include "harness/base/posix.hpp"

namespace podium {

/// A shell reports death by a signal as this plus the signal's number.
inline constexpr int signal_status = 128;

struct Invocation {
  std::vector<std::string> words;  ///< The first is the program, which is looked for in PATH.
  std::optional<std::vector<std::string>> environment;  ///< NAME=VALUE. Without it, this process's.
  std::filesystem::path directory;                      ///< If empty, this process's.
};

/// Opens /dev/null in place of a closed stdin, stdout or stderr, so that no file gets its number and is then
/// printed into. Using it still fails.
void occupy_standard_descriptors();

/// Starts the program in the process group `group`, or in one of its own, which the terminal's Ctrl-C does
/// not reach. Its descriptor i is `descriptors[i]`. Throws MachineError.
pid_t spawn(const Invocation& invocation, const std::map<int, int>& descriptors, pid_t group = 0);

/// A file in memory that a child prints to.
class CapturedOutput {
 public:
  CapturedOutput();

  [[nodiscard]] int descriptor() const { return file_.get(); }
  [[nodiscard]] std::uint64_t bytes() const;
  [[nodiscard]] std::string text(std::uint64_t most_bytes) const;

 private:
  FileDescriptor file_;
};

struct Completion {
  enum class Limit : std::uint8_t { none, time, output, memory };

  int status = 0;                ///< The exit status, or 128 plus the number of the signal that ended it.
  Limit exceeded = Limit::none;  ///< Why it was killed.
  std::string output;            ///< stdout and stderr together.

  [[nodiscard]] bool succeeded() const { return status == 0 && exceeded == Limit::none; }
};

/// Runs a program under a compiler's limits, and kills what it leaves behind, even if this process is killed.
/// Several threads may call it.
/// Throws MachineError if the program does not start, and Interrupted after Ctrl-C.
Completion run_process(const Invocation& invocation, const Limits& limits = {});

/// The memory that a process holds; 0 if it is gone.
std::uint64_t resident_bytes(pid_t pid);

/// Empty if it is not set.
std::string environment_variable(const char* name);

/// The folders in a variable such as PATH.
std::vector<std::filesystem::path> folders_in(const char* variable);

/// The program of this name in PATH; empty if there is none.
std::filesystem::path find_program(std::string_view name);

/// The word, quoted if a shell would need that.
std::string shell_word(const std::string& word);

}  // namespace podium
