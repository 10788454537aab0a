// Starts podium in a scratch folder, and collects what it prints and writes.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "harness/results/record.hpp"

namespace podium {

inline void PrintTo(Verdict verdict, std::ostream* out) { *out << name_of(verdict); }

namespace driver {

struct Outcome {
  int status = 0;  ///< As a shell reports it: 128 plus the signal, if one ended the process.
  std::string out;
  std::string err;
};

inline std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "\nstdout:\n" << outcome.out << "stderr:\n" << outcome.err;
}

/// A fresh folder in which shell commands run. They know the programs as $podium and $impostors, and see no
/// GPU unless asked to, so that a test means the same on every machine.
class Sandbox {
 public:
  explicit Sandbox(bool with_gpu = false);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// The command replaces the shell, so the process is the program's own.
  pid_t start(const std::string& command);
  Outcome finish();
  Outcome run(const std::string& command);

  void write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::string errors_so_far() const { return read(".stderr"); }
  [[nodiscard]] Run results(const std::string& folder = "out") const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  bool with_gpu_;
  pid_t running_ = 0;
};

/// Throws unless the run has exactly one record of that variant.
const Record& row(const Run& run, const std::string& variant);

struct ListedVariant {
  std::string problem;
  std::string name;
  std::string kind;
};

/// What `podium list` shows.
std::vector<ListedVariant> listed_variants();

/// Throws if the variable is not set.
std::string environment(const char* name);
std::string read_file(const std::filesystem::path& path);
int occurrences(const std::string& text, const std::string& part);

/// Waits for a condition, and gives up after a minute.
bool eventually(const std::function<bool()>& condition);

std::vector<pid_t> children_of(pid_t parent);
/// A zombie is not alive.
bool is_alive(pid_t process);

}  // namespace driver
}  // namespace podium
