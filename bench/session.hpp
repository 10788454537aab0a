// What `podium run` and `podium judge` share: opening the machine, measuring jobs and publishing the results.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/gpu_options.hpp"
#include "bench/jobs.hpp"
#include "harness/measure/sampling.hpp"

namespace podium {

/// A command line, put together for a shell.
struct CommandLine {
  void add(const std::string& word);
  /// Adds nothing for an empty value.
  void add(std::string_view option, const std::string& value);
  void add_list(std::string_view option, const std::vector<std::string>& values);

  std::string text = "podium";
};

struct SessionOptions {
  std::vector<std::string> labels;
  std::string baseline;
  std::string out;
  SamplingRules rules;
  GpuOptions gpu;

  void declare(CLI::App& app);
  /// Adds those that differ from `defaults`, but not --out, lest the same command overwrite this run.
  void repeat(CommandLine& command, const SessionOptions& defaults) const;
};

class Session {
 public:
  /// Gets each table's job and records, and returns what to print under it.
  using Commentary = std::function<std::string(const Job&, std::span<const Record>)>;

  /// `command` repeats the run once the seed is added to it.
  Session(const SessionOptions& options, CommandLine command);

  [[nodiscard]] Rig& rig() { return rig_; }
  [[nodiscard]] std::uint64_t seed() const { return run_.seed; }
  [[nodiscard]] const std::string& command() const { return run_.command; }

  /// Refuses what cannot be done, makes the results' folder, and waits for the card.
  void prepare(std::vector<Job>& jobs);
  /// Measures the jobs in turn, printing each table and saving the results as it goes. Returns the exit
  /// status.
  int measure(const std::vector<Job>& jobs, std::span<const FileMatrix> files, const Commentary& commentary);

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

 private:
  void measure_jobs(const std::vector<Job>& jobs, std::span<const FileMatrix> files,
                    const Commentary& commentary);
  void publish() const;

  const SessionOptions& options_;
  Run run_;
  Rig rig_;
  std::filesystem::path folder_;
  FileDescriptor lock_;
};

/// Throws UsageError unless the baseline, if one is named, enters one of the jobs.
void require_baseline(const std::vector<Job>& jobs, const std::string& baseline);

}  // namespace podium
